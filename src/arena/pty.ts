import { chownSync, closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { SocketConstructorOpts } from 'node:net';
import { ReadStream } from 'node:tty';
import { ownPtyFolder } from '../input/paths.ts';
import type { Size } from '../model/battle.ts';
import { SandboxError } from './failure.ts';
import { attempt } from './proc.ts';
import { ARENA_ID } from './user.ts';

/** Not public API, so node-pty is pinned. Its own `spawn` loses the end of a quick program's output. */
interface Native {
  open(cols: number, rows: number): { master: number; slave: number; pty: string };
  resize(fd: number, cols: number, rows: number): void;
}

/** Input that a program has not read. Past this, more is dropped, as a real terminal would. */
const MAX_PENDING_BYTES = 2 ** 20;
const RETRY_MS = 5;
/** The most that the kernel usually hands over at once. A buffer for each read would cost more than the read. */
const READ_BYTES = 4096;
const SLAB_BYTES = 64 * READ_BYTES;

export interface PtyListener {
  output: (bytes: Buffer) => void;
  /** Called with the bytes that the kernel really took. */
  input: (bytes: Buffer) => void;
}

/** Loaded only when a PTY is wanted, so that all other commands work where it is not built. */
function loadNative(): Native {
  const load = (name: string) =>
    attempt(() => (createRequire(import.meta.url)(name) as { native: Native }).native, undefined);
  const native = load('node-pty') ?? load(ownPtyFolder());
  if (!native) throw new SandboxError('node-pty is not built');
  return native;
}

export function hasNativePty(): boolean {
  return attempt(() => Boolean(loadNative()), false);
}

export class Pty {
  /** Held open until `close`, because the kernel may discard unread output when the last slave closes. */
  readonly slave: number;
  readonly path: string;
  private readonly native = loadNative();
  private readonly master: number;
  private readonly reader: ReadStream;
  private room = Buffer.allocUnsafe(SLAB_BYTES);
  private pending: Buffer[] = [];
  private pendingBytes = 0;
  private retry?: NodeJS.Timeout;
  private isOpen = true;

  constructor(
    size: Size,
    private readonly listener: PtyListener,
  ) {
    const { master, slave, pty } = this.native.open(size.cols, size.rows);
    // node-pty makes its slave non-blocking, which programs do not expect of their terminal.
    this.slave = openSync(pty, constants.O_RDWR | constants.O_NOCTTY);
    closeSync(slave);
    if (ARENA_ID !== undefined) chownSync(pty, ARENA_ID, ARENA_ID);
    [this.master, this.path] = [master, pty];
    const onread = { buffer: () => this.room, callback: (length: number) => this.hand(length) };
    this.reader = new ReadStream(master, { onread } as SocketConstructorOpts);
    this.reader.on('error', () => this.close()).resume();
  }

  write(bytes: Buffer): void {
    if (!this.isOpen || this.pendingBytes > MAX_PENDING_BYTES) return;
    this.pending.push(bytes);
    this.pendingBytes += bytes.length;
    if (!this.retry) this.flush();
  }

  resize({ cols, rows }: Size): void {
    if (this.isOpen) this.native.resize(this.master, cols, rows);
  }

  /** Call this once nothing can write to the slave any more: it reads what is left. */
  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    clearTimeout(this.retry);
    const read = () => (this.reader.destroyed ? 0 : unlessBusy(() => readSync(this.master, this.room)));
    for (let length = read(); length > 0; length = read()) this.hand(length);
    this.reader.destroy();
    closeSync(this.slave);
  }

  /** Passes on what has just been read into the room. */
  private hand(length: number): void {
    const bytes = this.room.subarray(0, length);
    this.room = this.room.length - length < READ_BYTES ? Buffer.allocUnsafe(SLAB_BYTES) : this.room.subarray(length);
    this.listener.output(bytes);
  }

  /** Node's own stream would block the whole monitor on a program that does not read. */
  private flush(): void {
    this.retry = undefined;
    const bytes = this.pending.length === 1 ? this.pending[0]! : Buffer.concat(this.pending);
    const written = unlessBusy(() => writeSync(this.master, bytes));
    if (written > 0) this.listener.input(bytes.subarray(0, written));
    this.pendingBytes -= written;
    this.pending = this.pendingBytes > 0 ? [bytes.subarray(written)] : [];
    if (this.pendingBytes > 0) this.retry = setTimeout(() => this.flush(), RETRY_MS);
  }
}

function unlessBusy(transfer: () => number): number {
  try {
    return transfer();
  } catch (error) {
    if (['EAGAIN', 'EIO'].includes((error as NodeJS.ErrnoException).code ?? '')) return 0;
    throw error;
  }
}
