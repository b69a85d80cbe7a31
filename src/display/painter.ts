import { statusOf } from '../model/status.ts';
import { type ColourLevel, renderRows, type Viewport } from '../terminal/rows.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Frame } from './frame.ts';

interface Pane {
  seat: number;
  area: Viewport & { top: number };
  /** What is on the user's screen, and when it was taken from which terminal. */
  rows: string[];
  terminal: Terminal | undefined;
  revision: number;
  at: number;
  /** The revision at the last paint, even one that passed this pane over. */
  seen: number;
}

/** A pane with this much new text cannot be read anyway, and the less often it is shown, the less is emulated. */
const FLOOD_BYTES = 32_768;
const FLOOD_MS = 250;

/** Joins Ink's frame with the emulators' rows, and gives only what has changed since the last time. */
export class Painter {
  /** A pane was passed over, so another paint must follow. */
  isBehind = false;
  private frame?: Frame;
  private panes: Pane[] = [];

  constructor(private readonly level: ColourLevel) {}

  /** After this, nothing on the user's screen is taken for granted. */
  forget(): void {
    this.frame = undefined;
  }

  paint(frame: Frame, terminals: Terminal[], now = performance.now()): string {
    this.isBehind = false;
    let text = frame === this.frame ? '' : this.paintFrame(frame);
    for (const pane of this.panes) text += this.paintPane(pane, terminals[pane.seat]!, now);
    // Synchronized output: a terminal that knows it shows the frame whole, and any other ignores it.
    return text && `\x1b[?2026h${text}\x1b[?2026l`;
  }

  private paintFrame(frame: Frame): string {
    const panes = panesOf(frame, this.level);
    const placesOf = (list: Pane[]) => JSON.stringify(list.map(({ seat, area }) => [seat, area]));
    const before = placesOf(panes) === placesOf(this.panes) ? this.frame : undefined;
    if (!before) this.panes = panes;
    this.frame = frame;

    // Erasing comes first: at the right edge, where the cursor cannot move on, it would take the last cell with it.
    const redraw = (row: string, y: number) =>
      `${moveTo(0, y)}\x1b[2K${row}${this.panes.map((pane) => placed(pane, y - pane.area.top)).join('')}`;
    return frame.rows.map((row, y) => (row === before?.rows[y] ? '' : redraw(row, y))).join('');
  }

  private paintPane(pane: Pane, terminal: Terminal, now: number): string {
    const { revision } = terminal;
    const isFlooding = pane.seen !== revision && terminal.backlog.length > FLOOD_BYTES && now - pane.at < FLOOD_MS;
    pane.seen = revision;
    if (pane.terminal === terminal && (pane.revision === revision || isFlooding)) {
      this.isBehind ||= isFlooding;
      return '';
    }
    const before = pane.rows;
    Object.assign(pane, { rows: renderRows(terminal, pane.area), terminal, revision, at: now });
    return pane.rows.map((row, index) => (row === before[index] ? '' : placed(pane, index))).join('');
  }
}

function panesOf({ scene: { layout, state, view } }: Frame, level: ColourLevel): Pane[] {
  return layout.grid.flat().map(({ seat, terminal }) => {
    const faded = statusOf(state, state.fighters[seat]!) === 'out';
    const scroll = seat === view.focus ? view.scroll : undefined;
    const area = { ...terminal, level, faded, scroll: scroll?.top, found: scroll?.found };
    return { seat, area, rows: [], terminal: undefined, revision: 0, at: 0, seen: 0 };
  });
}

function placed({ area, rows }: Pane, index: number): string {
  const row = rows[index];
  return row === undefined ? '' : moveTo(area.left, area.top + index) + row;
}

function moveTo(x: number, y: number): string {
  return `\x1b[${y + 1};${x + 1}H`;
}
