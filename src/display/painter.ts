import type { Scene } from '../../components/Screen.tsx';
import { statusOf } from '../model/status.ts';
import { type ColourLevel, renderRows } from '../terminal/rows.ts';
import type { Terminal } from '../terminal/terminal.ts';

interface Painted {
  revision: number;
  rows: string[];
}

/** Joins Ink's frame with the emulators' rows, and gives only what has changed since the last time. */
export class Painter {
  private frame: string[] = [];
  private panes = new Map<number, Painted>();
  private arrangement = '';

  constructor(private readonly level: ColourLevel) {}

  /** After this, nothing on the user's screen is taken for granted. */
  forget(): void {
    this.arrangement = '';
  }

  paint(frame: string[], { layout, state, now }: Scene, terminals: Terminal[]): string {
    const panes = layout.grid.flat().map(({ seat, terminal }) => {
      const faded = statusOf(state, state.fighters[seat]!, now).is === 'out';
      return { seat, area: { ...terminal, level: this.level, faded } };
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

    for (const { seat, area } of panes) {
      const terminal = terminals[seat]!;
      const before = this.panes.get(seat);
      const rows = before?.revision === terminal.revision ? before.rows : renderRows(terminal, area);
      for (const [index, row] of rows.entries()) {
        const y = area.top + index;
        if (redrawn[y] || row !== before?.rows[index]) text += moveTo(area.left, y) + row;
      }
      this.panes.set(seat, { revision: terminal.revision, rows });
    }
    // Synchronized output: a terminal that knows it shows the frame whole, and any other ignores it.
    return text && `\x1b[?2026h${text}\x1b[?2026l`;
  }
}

function moveTo(x: number, y: number): string {
  return `\x1b[${y + 1};${x + 1}H`;
}
