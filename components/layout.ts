import type { Size } from '../src/model/battle.ts';

/** The least that is worth a pane of its own. Below it, only the focused fighter is shown. */
const LEAST: Size = { cols: 38, rows: 5 };
/** The terminal that programs are written for. */
const USUAL: Size = { cols: 80, rows: 24 };
/** From this many rows on, the header has room for a clock that reads from the back of a hall. */
const TALL = 36;
const BORDER = 2;

/** What the viewer has chosen. */
export interface View {
  focus: number;
  zoom: boolean;
  drawer: 'commands' | 'processes';
  help: boolean;
}

export interface PaneLayout {
  seat: number;
  width: number;
  /** Where the painter puts the fighter's screen. */
  terminal: Size & { left: number; top: number };
  drawerRows: number;
}

export interface Layout {
  window: Size;
  headerRows: number;
  /** Rows of panes. */
  grid: PaneLayout[][];
  /** The size of every fighter's terminal. A panel or a tall drawer covers part of a terminal, and does not resize it. */
  pty: Size;
}

export function layOut(window: Size, count: number, view: View, panelRows: number): Layout {
  const headerRows = window.rows >= TALL ? 3 : 1;
  const area = { cols: window.cols, rows: window.rows - headerRows - 1 };
  const across = view.zoom ? undefined : bestAcross(area, count);
  const seats = across ? Array.from({ length: count }, (_, seat) => seat) : [view.focus];
  const [columns, rows] = [across ?? 1, Math.ceil(seats.length / (across ?? 1))];
  const pty = terminalIn(area, columns, rows);

  const width = Math.floor(area.cols / columns);
  const height = Math.floor((area.rows - panelRows) / rows);
  const drawerRows = view.drawer === 'processes' && height >= 8 ? Math.floor(height / 2) - 1 : usualDrawer(height);
  const grid = Array.from({ length: height > BORDER ? rows : 0 }, (_, row) =>
    seats.slice(row * columns, (row + 1) * columns).map((seat, column) => ({
      seat,
      width,
      drawerRows,
      terminal: { left: column * width + 1, top: headerRows + row * height + 1, ...inside(width, height, drawerRows) },
    })),
  );
  return { window, headerRows, grid, pty: { cols: Math.max(pty.cols, 10), rows: Math.max(pty.rows, 2) } };
}

/** How many panes side by side bring each terminal nearest to the usual size. */
function bestAcross(area: Size, count: number): number | undefined {
  const options = Array.from({ length: count }, (_, index) => count - index)
    .map((across) => ({ across, ...terminalIn(area, across, Math.ceil(count / across)) }))
    .filter(({ cols, rows }) => cols >= LEAST.cols && rows >= LEAST.rows);
  const fit = ({ cols, rows }: Size) => Math.min(cols / USUAL.cols, rows / USUAL.rows);
  return options.toSorted((a, b) => fit(b) - fit(a))[0]?.across;
}

function terminalIn(area: Size, columns: number, rows: number): Size {
  const height = Math.floor(area.rows / rows);
  return inside(Math.floor(area.cols / columns), height, usualDrawer(height));
}

function usualDrawer(height: number): number {
  return height < 10 ? 0 : Math.min(Math.round(height / 5), 8);
}

function inside(width: number, height: number, drawerRows: number): Size {
  return { cols: Math.max(0, width - BORDER), rows: Math.max(0, height - BORDER - (drawerRows && drawerRows + 1)) };
}
