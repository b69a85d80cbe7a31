import chalk from 'chalk';
import { composeScene } from '../../components/Screen.tsx';
import { elapsed } from '../model/state.ts';
import { statusOf } from '../model/status.ts';
import { describeEntry, filterBy, readTraffic } from '../terminal/traffic.ts';
import { ASK_COLOURS, Controls } from './controls.ts';
import { drawFrame, type Frame } from './frame.ts';
import { Painter } from './painter.ts';
import type { Show } from './show.ts';
import { Tty } from './tty.ts';

/** The time between two paints of steady output. After a pause, this many more may follow at once. */
const PAINT_MS = 28;
const BURST = 3;
/** While a flooded pane is being passed over, the others are looked at this often. */
const LOOK_MS = 3;
/** Ink's frame costs many times what the terminals' rows do, so it is redrawn less often. */
const FRAME_MS = 150;
/** How far back the live byte inspector reads. */
const TRAFFIC_BYTES = 32_768;

/** Owns the user's terminal. Ink draws all but the inside of the fighters' terminals, and the painter is the only writer. */
export class Display {
  private readonly tty = new Tty(
    (bytes) => this.onInput(bytes),
    () => this.onResize(),
  );
  private readonly controls: Controls;
  private readonly painter: Painter;
  private drawn?: Frame & { at: number; stamp: string };
  private nextPaintAt = 0;
  /** When the paints so far would be over, at the steady pace. */
  private pacedUntil = 0;
  private isDue = false;
  private wasDropped = false;
  private isOpen = true;
  /** The fighters that need a person, and for whom the terminal's bell has rung. */
  private rungFor: string[] = [];
  private owesBell = false;
  private wake?: NodeJS.Timeout;

  constructor(
    private readonly show: Show,
    quit: () => void,
  ) {
    if (process.env.NO_COLOR) chalk.level = 0;
    else chalk.level ||= 1;
    this.controls = new Controls(show, quit);
    this.painter = new Painter(chalk.level);
    this.tty.write(show.setColours ? ASK_COLOURS : '', this.schedule);
    show.onChange(this.schedule);
    this.draw();
  }

  async close(): Promise<void> {
    this.isOpen = false;
    this.controls.giveBack();
    clearTimeout(this.wake);
    await this.tty.close();
  }

  private onInput(bytes: Buffer): void {
    this.controls.input(bytes);
    this.schedule();
  }

  private onResize(): void {
    this.drawn = undefined;
    this.painter.forget();
    this.schedule();
  }

  private readonly schedule = (): void => {
    if (this.isDue || !this.isOpen) return;
    this.isDue = true;
    const wait = this.nextPaintAt - performance.now();
    if (wait > 0) setTimeout(this.paint, wait);
    else setImmediate(this.paint);
  };

  /** While the terminal is busy, frames are dropped. The end of its write brings the next one. */
  private readonly paint = (): void => {
    this.isDue = false;
    this.wasDropped = this.tty.isBusy;
    if (!this.isOpen || this.wasDropped) return;
    this.controls.update();
    const text = this.painter.paint(this.frame(), this.show.terminals) + (this.owesBell ? '\x07' : '');
    this.owesBell = false;
    const now = performance.now();
    if (text) this.pacedUntil = Math.max(this.pacedUntil, now) + PAINT_MS;
    this.nextPaintAt = Math.max(this.pacedUntil - BURST * PAINT_MS, this.painter.isBehind ? now + LOOK_MS : 0);
    if (text) this.tty.write(text, () => this.wasDropped && this.schedule());
    if (this.painter.isBehind) this.schedule();
  };

  /** Ink's frame, drawn anew if it is stale, with a wake-up for when it next will be. */
  private frame(): Frame {
    const { drawn, show } = this;
    const { state } = show;
    const before = drawn?.scene;
    const hasEnded = state.fighters.some(({ end }, seat) => end !== before?.state.fighters[seat]?.end);
    const isUrgent =
      !drawn || before?.view !== this.controls.view || before.playback !== show.transport?.playback || hasEnded;
    const isStale = state !== before?.state || this.stamp() !== drawn?.stamp;
    const wait = (drawn?.at ?? 0) + FRAME_MS - performance.now();
    const waits = isStale && !isUrgent && wait > 0;

    clearTimeout(this.wake);
    this.wake = setTimeout(this.schedule, waits ? wait : (1 - (elapsed(state, show.now()) % 1)) * 1000 + 1);
    return !isUrgent && (waits || !isStale) ? drawn : this.draw();
  }

  /** Changes whenever the frame would, though the state has not. */
  private stamp(): string {
    const { show, controls } = this;
    const second = show.state.result ? 0 : Math.floor(show.now() - (show.state.bell ?? 0));
    return `${second} ${controls.view.bytes && show.traffic(controls.view.focus).at(-1)?.t}`;
  }

  private draw(): Frame {
    const { show, controls } = this;
    const { view } = controls;
    const moment = { now: show.now(), window: this.tty.size, view, playback: show.transport?.playback };
    show.fit?.(composeScene({ ...moment, state: show.state }).layout.pty);
    const frame = drawFrame({ ...moment, state: show.state, traffic: view.bytes ? this.traffic() : [] });

    controls.pageRows = frame.scene.layout.grid.flat().find(({ seat }) => seat === view.focus)?.terminal.rows ?? 1;
    const waiting = show.state.fighters
      .filter((fighter) => statusOf(show.state, fighter) === 'waiting')
      .map(({ name }) => name);
    this.owesBell ||= !show.transport && !view.takeover && waiting.some((name) => !this.rungFor.includes(name));
    this.rungFor = waiting;
    this.drawn = { ...frame, at: performance.now(), stamp: this.stamp() };
    return frame;
  }

  private traffic(): string[] {
    const { show, controls } = this;
    const chunks = show.traffic(controls.view.focus);
    let bytes = 0;
    const first = chunks.findLastIndex((chunk) => (bytes += 'bytes' in chunk ? chunk.bytes.length : 0) > TRAFFIC_BYTES);
    const entries = [...readTraffic(chunks.slice(Math.max(0, first)))].filter(filterBy(controls.view.filter));
    const time = (t: number) => (t - (show.state.bell ?? 0)).toFixed(3).padStart(8);
    return entries.slice(-this.tty.size.rows).map((entry) => `${time(entry.t)} ${describeEntry(entry)}`);
  }
}
