import { expect, vi } from 'vitest';

/** As `expect.poll`, which loses track of its test when a concurrent one ends. */
export function eventually(read, options) {
  const until = (assert) =>
    vi.waitFor(async () => assert(expect(await read())), { timeout: 30_000, interval: 25, ...options });
  const matchers = (pick) =>
    new Proxy(
      {},
      {
        get: (_, name) =>
          name === 'not' ? matchers(({ not }) => not) : (...args) => until((value) => pick(value)[name](...args)),
      },
    );
  return matchers((value) => value);
}
