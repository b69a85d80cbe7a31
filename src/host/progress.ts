const WIDTH = 24;
const REDRAW_MS = 200;

/** A bar on a terminal, and a single line anywhere else. Returns the function that ends it. */
export function showProgress(label: string, fraction: () => number): (succeeded: boolean) => void {
  if (!process.stderr.isTTY) {
    process.stderr.write(`${label}…\n`);
    return () => {};
  }
  let shown = 0;
  const draw = (value: number) => {
    shown = Math.max(shown, value);
    const bar = '█'.repeat(Math.round(shown * WIDTH)).padEnd(WIDTH, '░');
    process.stderr.write(`\r${label.padEnd(32)} ${bar} ${String(Math.floor(shown * 100)).padStart(3)}%`);
  };
  draw(0);
  const timer = setInterval(() => draw(Math.min(fraction(), 0.99)), REDRAW_MS);
  return (succeeded) => {
    clearInterval(timer);
    if (succeeded) draw(1);
    process.stderr.write('\n');
  };
}
