export const EXIT = { ok: 0, void: 1, badInput: 2, interrupted: 130 };

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The first signal asks for an orderly end. A second one ends ptybout at once, and the arenas end with it. */
export function interruption(): AbortController {
  const controller = new AbortController();
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      // npm passes a Ctrl-C on to its child, which has already had it from the terminal.
      if (controller.signal.aborted) setTimeout(() => process.exit(EXIT.interrupted), 2000).unref();
      controller.abort();
    });
  }
  return controller;
}

export function hasTerminal(): boolean {
  return Boolean(process.stdout.isTTY && process.stdin.isTTY) && process.env.TERM !== 'dumb';
}
