import type { Playback, Transport } from '../model/playback.ts';
import type { State } from '../model/state.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Chunk } from '../terminal/traffic.ts';
import { chunksOf } from './chunks.ts';
import type { Recording } from './recording.ts';
import { Reel } from './reel.ts';

const TICK_MS = 16;
const SPEEDS = { least: 1 / 16, most: 64 };
const IDLE_SECONDS = 1;
/** How long the verdict stays before a loop begins again. */
const DWELL_MS = 5000;
const TRAFFIC_STEPS = 200;

export type PlayerOptions = Partial<Pick<Playback, 'paused' | 'speed' | 'skipIdle' | 'loop'>> & { at?: number };

/** Plays a recording in time. To the display it looks like a live battle. */
export class Player implements Transport {
  readonly transport = this;
  playback: Playback;
  private readonly reel: Reel;
  private readonly listeners: (() => void)[] = [];
  private readonly timer = setInterval(() => this.tick(), TICK_MS);
  private indexing?: NodeJS.Timeout;
  private tickedAt = performance.now();
  private endedAt?: number;

  constructor(
    recording: Recording,
    { at, paused = false, speed = 1, skipIdle = false, loop = false }: PlayerOptions = {},
  ) {
    const { start, end } = (this.reel = new Reel(recording));
    const { marks, notes, isBare } = recording;
    this.playback = { paused, speed, skipIdle, loop, start, end, marks, notes, isBare, indexed: false };
    this.reel.seek(at ?? start);
    const index = () => (this.reel.index() ? (this.indexing = setTimeout(index)) : this.set({ indexed: true }));
    this.indexing = setTimeout(index);
  }

  get state(): State {
    return this.reel.state;
  }

  get terminals(): Terminal[] {
    return this.reel.terminals;
  }

  now(): number {
    return this.reel.position;
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  traffic(seat: number): Chunk[] {
    return [...chunksOf(this.reel.recording, seat, this.now(), TRAFFIC_STEPS)];
  }

  set(changes: Partial<Playback>): void {
    const speed = Math.min(SPEEDS.most, Math.max(SPEEDS.least, changes.speed ?? this.playback.speed));
    this.playback = { ...this.playback, ...changes, speed };
    this.changed();
  }

  seek(t: number): void {
    this.reel.seek(t);
    this.endedAt = undefined;
    this.set({});
  }

  step(direction: 1 | -1): void {
    this.set({ paused: true });
    this.seek(this.reel.neighbour(this.now(), direction));
  }

  close(): void {
    clearInterval(this.timer);
    clearTimeout(this.indexing);
  }

  private tick(): void {
    const { paused, speed, skipIdle, loop, start, end } = this.playback;
    const passed = -(this.tickedAt - (this.tickedAt = performance.now())) / 1000;
    if (paused) return;
    if (this.now() >= end) {
      this.endedAt ??= this.tickedAt;
      if (loop && this.tickedAt - this.endedAt >= (this.state.result ? DWELL_MS : DWELL_MS / 5)) this.seek(start);
      return;
    }
    const from = skipIdle ? Math.max(this.now(), this.reel.neighbour(this.now(), 1) - IDLE_SECONDS) : this.now();
    // A machine that cannot keep up plays slower, and does not fall ever further behind.
    this.reel.seek(from + Math.min(passed, 0.1) * speed);
    if (this.now() >= end) this.set({});
    this.changed();
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }
}
