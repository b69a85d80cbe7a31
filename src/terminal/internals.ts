import type { IFunctionIdentifier, Terminal } from '@xterm/headless';

/** What ptybout uses of xterm.js beyond its public API, which is why its version is pinned. */
interface Core {
  writeSync(data: Uint8Array | string): void;
  registerCsiHandler(id: IFunctionIdentifier, handler: (params: { params: Int32Array }) => boolean): void;
  coreService: { isCursorHidden: boolean };
}

export function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}

/** xterm.js loops as often as these sequences say, so twelve bytes could hang it. More than a screenful adds nothing. */
export function boundRepeats(terminal: Terminal): void {
  const bounds = { LMST: () => terminal.rows, IZ: () => terminal.cols, b: () => terminal.rows * terminal.cols };
  for (const [finals, bound] of Object.entries(bounds)) {
    for (const final of finals) {
      coreOf(terminal).registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, bound());
        return false;
      });
    }
  }
}
