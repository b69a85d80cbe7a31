import chalk from 'chalk';
import { renderToString } from 'ink';
import { createElement } from 'react';
import type { View } from '../../components/layout.ts';
import { composeScene, type Scene, Screen } from '../../components/Screen.tsx';
import { elapsed } from '../model/state.ts';
import { ASK_COLOURS, coloursIn, splitInput, viewAfter } from './keys.ts';
import { Painter } from './painter.ts';
import type { Show } from './show.ts';
import { Tty } from './tty.ts';

/** The least time between two paints. After a pause, the first is at once. */
const PAINT_MS = 16;
/** Ink's frame costs many times what the terminals' rows do, so it is redrawn less often. */
const FRAME_MS = 150;

/** Owns the user's terminal. Ink draws all but the inside of the fighters' terminals, and the painter is the only writer. */
export class Display {
  private view: View = { focus: 0, zoom: false, swapDrawer: false, help: false };
  private readonly tty = new Tty((bytes) => this.onInput(bytes));
  private readonly painter: Painter;
  private drawn?: { scene: Scene; rows: string[]; at: number; second: number };
  private paintedAt = -Infinity;
  private isDue = false;
  private isOpen = true;
  private wake?: NodeJS.Timeout;

  constructor(
    private readonly show: Show,
    private readonly quit: () => void,
  ) {
    if (process.env.NO_COLOR) chalk.level = 0;
    else chalk.level ||= 1;
    this.painter = new Painter(chalk.level);
    this.tty.write(ASK_COLOURS, this.schedule);
    show.onChange(this.schedule);
    process.stdout.on('resize', this.onResize);
    this.draw();
  }

  async close(): Promise<void> {
    this.isOpen = false;
    clearTimeout(this.wake);
    process.stdout.off('resize', this.onResize);
    await this.tty.close();
  }

  private onInput(bytes: Buffer): void {
    for (const key of splitInput(bytes.toString())) {
      if (key === 'q' || key === '\x03') this.quit();
      const colours = coloursIn(key);
      if (colours) this.show.setColours(colours);
      this.view = viewAfter(this.view, key, this.show.terminals.length);
    }
    this.schedule();
  }

  private readonly onResize = (): void => {
    this.drawn = undefined;
    this.painter.forget();
    this.schedule();
  };

  private readonly schedule = (): void => {
    if (this.isDue) return;
    this.isDue = true;
    const wait = this.paintedAt + PAINT_MS - performance.now();
    if (wait > 0) setTimeout(this.paint, wait);
    else setImmediate(this.paint);
  };

  /** While the terminal is busy, frames are dropped. The end of its write brings the next one. */
  private readonly paint = (): void => {
    this.isDue = false;
    if (!this.isOpen || this.tty.isBusy) return;
    const { scene, rows } = this.frame();
    const text = this.painter.paint(rows, scene, this.show.terminals);
    if (!text) return;
    this.paintedAt = performance.now();
    this.tty.write(text, this.schedule);
  };

  /** Ink's frame, drawn anew if it is stale, with a wake-up for when it next will be. */
  private frame(): NonNullable<Display['drawn']> {
    const { drawn, show } = this;
    const { state } = show;
    const seconds = elapsed(state, show.now());
    const before = drawn?.scene.state;
    const isUrgent =
      drawn?.scene.view !== this.view || state.fighters.some(({ end }, seat) => end !== before?.fighters[seat]?.end);
    const isStale = state !== before || (!state.result && Math.floor(seconds) !== drawn?.second);
    const wait = (drawn?.at ?? 0) + FRAME_MS - performance.now();
    const waits = isStale && !isUrgent && wait > 0;

    clearTimeout(this.wake);
    this.wake = setTimeout(this.schedule, waits ? wait : (1 - (seconds % 1)) * 1000 + 1);
    return drawn && !isUrgent && (waits || !isStale) ? drawn : this.draw();
  }

  private draw(): NonNullable<Display['drawn']> {
    const { size } = this.tty;
    const now = this.show.now();
    this.show.fit(composeScene(this.show.state, now, this.view, size).layout.pty);
    const scene = composeScene(this.show.state, now, this.view, size);
    const lines = renderToString(createElement(Screen, scene), { columns: size.cols }).split('\n');
    const rows = Array.from({ length: size.rows }, (_, y) => lines[y] ?? '');
    return (this.drawn = { scene, rows, at: performance.now(), second: Math.floor(elapsed(scene.state, now)) });
  }
}
