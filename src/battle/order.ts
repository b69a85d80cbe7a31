import { randomInt } from 'node:crypto';

/** Whoever goes first, or has the lower pid, has an edge. It goes by lot, and never by seat. */
export function shuffled<T>(items: T[]): T[] {
  const rest = [...items];
  return items.map(() => rest.splice(randomInt(rest.length), 1)[0]!);
}

/** As Promise.all, but a failure waits for the rest, so that nothing is acquired after the clean-up. */
export async function all<T extends readonly Promise<unknown>[] | []>(promises: T) {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
