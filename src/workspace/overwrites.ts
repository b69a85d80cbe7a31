import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { TraceLine } from '../arena/trace.ts';
import { WORKSPACE } from '../model/arena.ts';
import type { EventOf } from '../model/events.ts';
import { readInside } from './inside.ts';
import { Ledger } from './ledger.ts';

const LOOK_MS = 10;
/** A file is often empty or missing for a moment while it is rewritten. A version that lasts this long is meant. */
const SETTLE_MS = 300;
/** A program may write long after it opened the file. */
const LOOK_AGAIN_MS = 500;
const MAX_FILES = 1000;
const MAX_BYTES = 2 ** 20;
const MAX_LINES = 50;
const MAX_LINE = 200;
const UNWATCHED = /(^|\/)(\.git|node_modules|__pycache__)\//;

interface Watched {
  ledger: Ledger;
  /** The fighter that opened it last, and the latest version that it is known to have left. */
  writer: string;
  text: string;
  changedAt: number | null;
}

/** Finds each change of one fighter that another undid in a shared workspace. The trace says who writes which file. */
export class Overwrites {
  private readonly files = new Map<string, Watched>();
  private readonly folders = new Map<string, string>();
  private readonly timers = [
    setInterval(() => this.lookAtChanging(), LOOK_MS).unref(),
    setInterval(() => this.files.forEach((watched, file) => this.look(file, watched)), LOOK_AGAIN_MS).unref(),
  ];
  private isFull = false;

  constructor(
    private readonly start: string,
    private readonly workspace: string,
    private readonly emit: (event: EventOf<'overwrite' | 'warning'>) => void,
  ) {}

  trace(fighter: string, line: TraceLine): void {
    const process = `${fighter}/${line.pid}`;
    if (line.is === 'exit') this.folders.delete(process);
    if (line.is !== 'files') return;
    if (line.cwd) this.folders.set(process, line.cwd).set(fighter, line.cwd);
    for (const path of line.changed) {
      const file = posix.relative(
        WORKSPACE,
        posix.resolve(this.folders.get(process) ?? this.folders.get(fighter) ?? WORKSPACE, path),
      );
      if (!file.startsWith('../') && !UNWATCHED.test(file)) this.touch(fighter, file);
    }
  }

  /** Call this when all fighters have ended. */
  close(): void {
    this.timers.forEach(clearInterval);
    for (const [file, watched] of this.files) {
      this.settle(file, { ...watched, text: textOf(this.workspace, file) ?? watched.text });
    }
    this.files.clear();
  }

  private touch(fighter: string, file: string): void {
    let watched = this.files.get(file);
    if (!watched) {
      if (this.files.size >= MAX_FILES) return this.warnOnce();
      const text = textOf(this.start, file) ?? '';
      this.files.set(file, (watched = { ledger: new Ledger(text), writer: fighter, text, changedAt: null }));
    }
    // An empty version that has not lasted may have been seen in mid-write, so it is held against nobody.
    if (watched.writer !== fighter && watched.text !== '') this.settle(file, watched);
    Object.assign(watched, { writer: fighter, changedAt: performance.now() });
  }

  private warnOnce(): void {
    if (!this.isFull)
      this.emit({ type: 'warning', text: `overwrites were followed in the first ${MAX_FILES} files only` });
    this.isFull = true;
  }

  private lookAtChanging(): void {
    for (const [file, watched] of this.files) {
      if (watched.changedAt === null) continue;
      const isStill = !this.look(file, watched);
      if (isStill && performance.now() - watched.changedAt >= SETTLE_MS) this.settle(file, watched);
    }
  }

  /**
   * Returns whether the file has changed. What is read counts only after the traces have had their turn:
   * it may be the work of a rival not yet heard of.
   */
  private look(file: string, watched: Watched): boolean {
    const { writer } = watched;
    const text = textOf(this.workspace, file);
    if (text === undefined || text === watched.text) return false;
    setImmediate(() => watched.writer === writer && Object.assign(watched, { text, changedAt: performance.now() }));
    return true;
  }

  private settle(file: string, watched: Watched): void {
    watched.changedAt = null;
    for (const [of, lines] of watched.ledger.update(watched.writer, watched.text)) {
      const shown = lines.slice(0, MAX_LINES).map((line) => line.slice(0, MAX_LINE));
      this.emit({ type: 'overwrite', fighter: watched.writer, of, file, lines: shown });
    }
  }
}

/** A missing file counts as empty, and a binary one as one line. Undefined if it is too large to follow. */
function textOf(folder: string, file: string): string | undefined {
  const bytes = readInside(folder, file, MAX_BYTES);
  if (bytes === null) return undefined;
  return bytes?.includes(0)
    ? `binary content ${createHash('sha256').update(bytes).digest('hex').slice(0, 12)}`
    : String(bytes ?? '');
}
