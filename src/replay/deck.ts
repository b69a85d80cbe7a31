import type { Tape } from '../record/reader.ts';
import { isAtRest } from '../terminal/internals.ts';
import { copyState } from '../terminal/snapshot.ts';
import { Terminal } from '../terminal/terminal.ts';
import { countUpTo } from './search.ts';

/** Each checkpoint holds a screen and this many lines above it. */
const SCROLLBACK = 300;
const MAX_CHECKPOINTS = 200;
/** The emulator takes about 10 ms for this much. */
const LEAST_STRIDE_BYTES = 256 * 1024;

/** A terminal that has played the first `step` steps of a tape, which hold the first `offset` bytes of its output. */
interface Head {
  terminal: Terminal;
  step: number;
  offset: number;
}

/** Plays one tape to any time. Checkpoints make a seek cost no more than the bytes between two of them. */
export class Deck {
  private head: Head;
  private readonly checkpoints: Head[];
  /** Runs ahead to lay the checkpoints. */
  private readonly scout: Head;
  private readonly stride: number;

  constructor(
    readonly tape: Tape,
    stride?: number,
  ) {
    const [first] = tape.steps;
    const size = first?.stream === 'size' ? first.size : { cols: 80, rows: 24 };
    const start = { terminal: new Terminal(size, SCROLLBACK), step: 1, offset: 0 };
    this.checkpoints = [start];
    [this.head, this.scout] = [copyOf(start), copyOf(start)];
    this.stride = stride ?? Math.max(LEAST_STRIDE_BYTES, tape.out.length / MAX_CHECKPOINTS);
  }

  /** After a seek this may be another object. */
  get terminal(): Terminal {
    return this.head.terminal;
  }

  seek(t: number): void {
    const target = Math.max(1, countUpTo(this.tape.steps, t));
    const nearest = this.checkpoints.findLast(({ step }) => step <= target)!;
    const isNear = this.head.step <= target && nearest.offset - this.head.offset < this.stride;
    if (!isNear) this.head = copyOf(nearest);
    while (this.head.step < target) this.advance(this.head);
  }

  /** Lays one more checkpoint. Returns false when there are no more to lay. */
  index(): boolean {
    const { scout, tape } = this;
    const goal = scout.offset + this.stride;
    while (scout.step < tape.steps.length && scout.offset < goal) this.advance(scout);
    const limit = goal + this.stride;
    while (scout.step < tape.steps.length && !isAtRest(scout.terminal.xterm) && scout.offset < limit)
      this.advance(scout);
    if (isAtRest(scout.terminal.xterm) && scout.step > this.checkpoints.at(-1)!.step)
      this.checkpoints.push(copyOf(scout));
    return scout.step < tape.steps.length;
  }

  private advance(head: Head): void {
    const step = this.tape.steps[head.step++]!;
    if (step.stream === 'size') head.terminal.resize(step.size);
    if (step.stream === 'out') head.terminal.write(this.tape.out.subarray(head.offset, (head.offset += step.length)));
  }
}

function copyOf({ terminal, step, offset }: Head): Head {
  const { cols, rows } = terminal.xterm;
  return { terminal: copyState(terminal, new Terminal({ cols, rows }, SCROLLBACK)), step, offset };
}
