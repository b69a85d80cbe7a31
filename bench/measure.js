import { spawn } from 'node-pty';

export function quantile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))];
}

export const median = (values) => quantile(values, 0.5);

/** One run at a time, so that runs do not slow each other. */
export async function repeat(count, run) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await run(index));
  return results;
}

/** In milliseconds. */
export async function timed(run) {
  const started = performance.now();
  await run();
  return performance.now() - started;
}

export function spread(values, high = 0.95) {
  const ms = (value) => (value < 20 ? value.toFixed(1) : Math.round(value));
  return `${ms(median(values))} ms (p${high * 100} ${ms(quantile(values, high))})`;
}

export const now = () => performance.timeOrigin + performance.now();

/** Runs a command on a 200×50 PTY. Times are in milliseconds on the system's clock, as a fighter reads it. */
export function onScreen([program, ...args], env) {
  const pty = spawn(program, args, {
    cols: 200,
    rows: 50,
    env: { ...env, TERM: 'xterm-256color', COLORTERM: 'truecolor', LANG: 'C.UTF-8' },
  });
  const exited = new Promise((resolve) => pty.onExit(resolve));
  const waits = new Map();
  let recent = '';
  const screen = {
    pty,
    bytes: 0,
    /** Resolves with the time at which the text next arrives. */
    sees: (text) => new Promise((resolve) => waits.set(text, resolve)),
    end: (keys) => (pty.write(keys), exited),
  };
  pty.onData((data) => {
    screen.bytes += Buffer.byteLength(data);
    recent = recent.slice(-40) + data;
    for (const [text, resolve] of waits)
      if ((text.test?.(recent) ?? recent.includes(text)) && waits.delete(text)) resolve(now());
  });
  return screen;
}
