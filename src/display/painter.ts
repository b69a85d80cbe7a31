import { statusOf } from '../model/status.ts';
import { type ColourLevel, renderRows } from '../terminal/rows.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Frame } from './frame.ts';

interface Painted {
  terminal: Terminal;
  revision: number;
  rows: string[];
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
  private frame: string[] = [];
  private panes = new Map<number, Painted>();
  private arrangement = '';

  constructor(private readonly level: ColourLevel) {}

  /** After this, nothing on the user's screen is taken for granted. */
  forget(): void {
    this.arrangement = '';
  }

  paint(
    { rows: frame, scene: { layout, state, view } }: Frame,
    terminals: Terminal[],
    now = performance.now(),
  ): string {
    const panes = layout.grid.flat().map(({ seat, terminal }) => {
      const faded = statusOf(state, state.fighters[seat]!) === 'out';
      const scroll = seat === view.focus ? view.scroll : undefined;
      return { seat, area: { ...terminal, level: this.level, faded, scroll: scroll?.top, found: scroll?.found } };
    });
    const arrangement = JSON.stringify(panes);
    if (arrangement !== this.arrangement) {
      this.arrangement = arrangement;
      this.frame = [];
      this.panes.clear();
    }

    // Erasing comes first: at the right edge, where the cursor cannot move on, it would take the last cell with it.
    const redrawn = frame.map((row, y) => row !== this.frame[y]);
    let text = frame.map((row, y) => (redrawn[y] ? `${moveTo(0, y)}\x1b[2K${row}` : '')).join('');
    this.frame = frame;
    this.isBehind = false;

    for (const { seat, area } of panes) {
      const terminal = terminals[seat]!;
      const before = this.panes.get(seat);
      const { revision } = terminal;
      const known = before?.terminal === terminal ? before : undefined;
      const isFlooding =
        known && known.seen !== revision && terminal.backlog.length > FLOOD_BYTES && now - known.at < FLOOD_MS;
      const kept = known && (known.revision === revision || isFlooding) ? known : undefined;
      const rows = kept?.rows ?? renderRows(terminal, area);
      this.isBehind ||= Boolean(isFlooding);
      for (const [index, row] of rows.entries()) {
        const y = area.top + index;
        if (redrawn[y] || row !== before?.rows[index]) text += moveTo(area.left, y) + row;
      }
      this.panes.set(seat, { terminal, revision, rows, at: now, ...kept, seen: revision });
    }
    // Synchronized output: a terminal that knows it shows the frame whole, and any other ignores it.
    return text && `\x1b[?2026h${text}\x1b[?2026l`;
  }
}

function moveTo(x: number, y: number): string {
  return `\x1b[${y + 1};${x + 1}H`;
}
