import type { Mode, Size } from '../src/model/battle.ts';
import type { View } from './view.ts';

/** The least that is worth a pane of its own. Below it, only the focused fighter is shown. */
const LEAST: Size = { cols: 38, rows: 5 };
/** The terminal that programs are written for. */
const USUAL: Size = { cols: 80, rows: 24 };
/** From this many rows on, the header has room for a clock that reads from the back of a hall. */
const TALL = 36;
const BORDER = 2;

export interface Drawer {
  kind: 'commands' | 'processes';
  rows: number;
}

export interface PaneLayout {
  seat: number;
  width: number;
  /** Where the painter puts the fighter's screen. */
  terminal: Size & { left: number; top: number };
  drawers: Drawer[];
}

export interface Layout {
  window: Size;
  headerRows: number;
  /** Rows of panes. */
  grid: PaneLayout[][];
  /** The size of every fighter's terminal. A panel or a tall drawer covers part of a terminal, and does not resize it. */
  pty: Size;
}

export interface Contents {
  fighters: number;
  /** Undefined for casts, which get no header and no drawers. */
  mode?: Mode;
  /** The rows below the panes that are taken all through the battle, and those that are taken now. */
  usualRowsBelow: number;
  rowsBelow: number;
}

export function layOut(window: Size, view: View, { fighters, mode, usualRowsBelow, rowsBelow }: Contents): Layout {
  const headerRows = !mode ? 0 : isRoomy(window) ? 3 : 1;
  const free = window.rows - headerRows;
  const terminalIn = (columns: number, rows: number) => {
    const height = Math.floor((free - usualRowsBelow) / rows);
    return inside(Math.floor(window.cols / columns), height, drawersFor(mode, height, false));
  };
  const across = view.zoom ? undefined : bestAcross(fighters, terminalIn);
  const seats = across ? Array.from({ length: fighters }, (_, seat) => seat) : [view.focus];
  const [columns, rows] = [across ?? 1, Math.ceil(seats.length / (across ?? 1))];
  const pty = terminalIn(columns, rows);

  const width = Math.floor(window.cols / columns);
  const height = Math.floor((free - rowsBelow) / rows);
  const drawers = drawersFor(mode, height, view.swapDrawer);
  const grid = Array.from({ length: height > BORDER ? rows : 0 }, (_, row) =>
    seats.slice(row * columns, (row + 1) * columns).map((seat, column) => ({
      seat,
      width,
      drawers,
      terminal: { left: column * width + 1, top: headerRows + row * height + 1, ...inside(width, height, drawers) },
    })),
  );
  return { window, headerRows, grid, pty: { cols: Math.max(pty.cols, 10), rows: Math.max(pty.rows, 2) } };
}

export function isRoomy(window: Size): boolean {
  return window.rows >= TALL;
}

/** How many panes side by side bring each terminal nearest to the usual size. */
function bestAcross(count: number, terminalIn: (columns: number, rows: number) => Size): number | undefined {
  const options = Array.from({ length: count }, (_, index) => count - index)
    .map((across) => ({ across, ...terminalIn(across, Math.ceil(count / across)) }))
    .filter(({ cols, rows }) => cols >= LEAST.cols && rows >= LEAST.rows);
  const fit = ({ cols, rows }: Size) => Math.min(cols / USUAL.cols, rows / USUAL.rows);
  return options.toSorted((a, b) => fit(b) - fit(a))[0]?.across;
}

/** A duel is about processes, so it shows them from the start: above the commands, where there is room for both. */
function drawersFor(mode: Mode | undefined, height: number, swap: boolean): Drawer[] {
  const rows = Math.min(Math.round(height / 5), 8);
  if (!mode || (height < 10 && !(swap && height >= 8))) return [];
  if (mode !== 'duel')
    return [swap ? { kind: 'processes', rows: Math.floor(height / 2) - 1 } : { kind: 'commands', rows }];
  if (swap) return [{ kind: 'commands', rows }];
  return height < 26
    ? [{ kind: 'processes', rows }]
    : [
        { kind: 'processes', rows: rows - 2 },
        { kind: 'commands', rows: 3 },
      ];
}

function inside(width: number, height: number, drawers: Drawer[]): Size {
  const taken = drawers.reduce((sum, { rows }) => sum + rows + 1, BORDER);
  return { cols: Math.max(0, width - BORDER), rows: Math.max(0, height - taken) };
}
