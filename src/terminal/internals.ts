import type { IFunctionIdentifier, Terminal } from '@xterm/headless';

/** No character of any script needs more marks than this. */
const MAX_CELL_LENGTH = 32;
const SLICE_BYTES = 16_384;

export interface Cloneable {
  clone(): Cloneable;
}

interface Line extends Cloneable {
  _data: Uint32Array;
  _combined: Record<number, string>;
}

interface Buffer {
  y: number;
  ybase: number;
  scrollTop: number;
  scrollBottom: number;
  savedCurAttrData: Cloneable;
  lines: { length: number; maxLength: number; get(index: number): Line; push(line: Cloneable): void };
}

/** What ptybout uses of xterm.js beyond its public API, which is why its version is pinned. */
interface Core {
  registerCsiHandler(id: IFunctionIdentifier, handler: (params: { params: Int32Array }) => boolean): void;
  buffers: { normal: Buffer; alt: Buffer; active: Buffer; activateAltBuffer(): void };
  coreService: { isCursorHidden: boolean };
  _charsetService: object;
  _inputHandler: {
    parse(data: Uint8Array): void;
    _curAttrData: Cloneable;
    _parser: { currentState: number; reset(): void };
    _utf8Decoder: { interim: Uint8Array };
  };
}

export function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}

/** Emulates the bytes now. The public `write` would queue them. */
export function feed(terminal: Terminal, bytes: Uint8Array): void {
  const { _inputHandler: handler, buffers } = coreOf(terminal);
  for (let offset = 0; offset < bytes.length; offset += SLICE_BYTES) {
    try {
      handler.parse(bytes.subarray(offset, offset + SLICE_BYTES));
    } catch {
      // No output of a fighter's may take the monitor down. The record has the bytes that the screen now lacks.
      handler._parser.reset();
    }
    // An endless run of combining marks would all go into the one cell before the cursor.
    const cells = buffers.active.lines.get(buffers.active.ybase + buffers.active.y)._combined;
    for (const x of Object.keys(cells).map(Number)) cells[x] = cells[x]!.slice(0, MAX_CELL_LENGTH);
  }
}

/** A line's cells, as numbers that hold all that a pane shows of them. Undefined where one has several characters. */
export function cellsOf(terminal: Terminal, y: number): Uint32Array | undefined {
  const { lines } = coreOf(terminal).buffers.active;
  const line = y >= 0 && y < lines.length ? lines.get(y) : undefined;
  return line && Object.keys(line._combined).length === 0 ? line._data : undefined;
}

/** Between two sequences, and between two characters. */
export function isAtRest(terminal: Terminal): boolean {
  const { _parser: parser, _utf8Decoder: decoder } = coreOf(terminal)._inputHandler;
  return parser.currentState === 0 && decoder.interim[0] === 0;
}

export function scrollsWhole(terminal: Terminal): boolean {
  const { scrollTop, scrollBottom } = coreOf(terminal).buffers.active;
  return scrollTop === 0 && scrollBottom === terminal.rows - 1;
}

/** Bounds the time and memory that a few bytes can cost. */
export function harden(terminal: Terminal): void {
  // xterm.js loops as often as these sequences say. More than a screenful adds nothing.
  const bounds = { LMST: () => terminal.rows, IZ: () => terminal.cols, b: () => terminal.rows * terminal.cols };
  for (const [finals, bound] of Object.entries(bounds)) {
    for (const final of finals) {
      coreOf(terminal).registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, bound());
        return false;
      });
    }
  }
  // It keeps every hyperlink, and a pane shows none.
  terminal.parser.registerOscHandler(8, () => true);
}
