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
