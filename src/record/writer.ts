import { closeSync, openSync, readFileSync, renameSync, writeFileSync, writevSync } from 'node:fs';
import { join } from 'node:path';
import type { Battle, Size } from '../model/battle.ts';
import type { Timed } from '../model/events.ts';
import { toJson } from '../model/format.ts';
import type { Result } from '../model/result.ts';
import { unusable } from './folder.ts';
import { formatStep, type Step } from './timing.ts';

/** A crash loses this much. A flood comes in pieces of 4 KB, and a write for each would slow it. */
const FLUSH_MS = 50;

/** Writes a record as the battle runs, so that a crash leaves one that opens. */
export class RecordWriter {
  private readonly files = new Map<string, { fd: number; chunks: Buffer[] }>();
  private readonly lastStep = new Map<string, number>();
  /** Times count from the bell, so the events before it wait here until it rings. */
  private early: Timed[] = [];
  private bell: number | undefined;
  private flushing: NodeJS.Timeout | undefined;

  constructor(
    readonly folder: string,
    battle: Battle,
    size: Size,
    private readonly onError: (error: Error) => void,
  ) {
    try {
      // Exclusive, so that two battles given the same folder at once cannot both take it.
      writeFileSync(join(folder, 'battle.json'), `${toJson(battle, 2)}\n`, { flag: 'wx' });
    } catch (error) {
      throw unusable(folder, error);
    }
    this.append('events.jsonl', '');
    for (const { name } of battle.fighters) {
      // scriptreplay skips the first line of a log, where script writes its header.
      const header = `Script started on ${battle.started} [COLUMNS="${size.cols}" LINES="${size.rows}"]\n`;
      this.append(`${name}.out`, header);
      this.append(`${name}.in`, header);
      this.append(`${name}.timing`, `H 0.000000 COLUMNS ${size.cols}\nH 0.000000 LINES ${size.rows}\n`);
    }
    this.flush();
  }

  event(event: Timed): void {
    this.early.push(event);
    if (event.type === 'bell') this.bell = event.t;
    if (this.bell !== undefined) this.writeEarly(this.bell);
  }

  bytes(fighter: string, stream: 'in' | 'out', t: number, bytes: Buffer): void {
    this.append(`${fighter}.${stream}`, bytes);
    this.step(fighter, { t, stream, length: bytes.length });
  }

  step(fighter: string, step: Step): void {
    this.append(`${fighter}.timing`, formatStep(step, this.lastStep.get(fighter) ?? 0));
    this.lastStep.set(fighter, step.t);
  }

  /** All that is appended to a file within a moment goes in one write. */
  append(name: string, data: Buffer | string): void {
    this.guard(() => {
      if (!this.files.has(name)) this.files.set(name, { fd: openSync(join(this.folder, name), 'w'), chunks: [] });
      this.files.get(name)?.chunks.push(typeof data === 'string' ? Buffer.from(data) : data);
    });
    this.flushing ??= setTimeout(() => this.flush(), FLUSH_MS);
  }

  read(name: string): Buffer {
    this.flush();
    return readFileSync(join(this.folder, name));
  }

  close(result: Result): void {
    this.writeEarly(this.early.at(-1)?.t ?? 0);
    this.flush();
    for (const { fd } of this.files.values()) closeSync(fd);
    this.files.clear();
    const file = join(this.folder, 'result.json');
    this.guard(() => {
      writeFileSync(`${file}.part`, `${toJson(result, 2)}\n`);
      renameSync(`${file}.part`, file);
    });
  }

  private writeEarly(zero: number): void {
    for (const { t, ...event } of this.early.splice(0)) {
      this.append('events.jsonl', `${toJson({ t: Number((t - zero).toFixed(6)), ...event })}\n`);
    }
  }

  private flush(): void {
    clearTimeout(this.flushing);
    this.flushing = undefined;
    for (const { fd, chunks } of this.files.values()) {
      if (chunks.length > 0) this.guard(() => writeAll(fd, chunks.splice(0)));
    }
  }

  private guard(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.onError(error as Error);
    }
  }
}

/** A write that fills the disk only comes up short. It is the next one that fails, with the cause. */
function writeAll(fd: number, chunks: Buffer[]): void {
  const written = writevSync(fd, chunks);
  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  if (written < length) writeFileSync(fd, Buffer.concat(chunks).subarray(written));
}
