import { Redis } from 'ioredis';
import { causeOf, InputError } from '../../input/error.ts';

export const QUEUE = 'ptybout';

/** While this key exists, whoever plays that job aborts it. */
export const cancelKey = (job: string) => `${QUEUE}:cancel:${job}`;

/** A server that is not there at first is an error. One that goes away later is waited for. */
export async function connect(url: URL, log: (line: string) => void): Promise<Redis> {
  const redis = new Redis(url.href, { lazyConnect: true, maxRetriesPerRequest: null });
  let failure: unknown;
  redis.on('error', (error) => (failure ??= error));
  await redis.connect().catch((error: unknown) => (failure ??= error));
  if (failure) {
    redis.disconnect();
    // The host alone, because the rest may hold a password.
    throw new InputError(`cannot use the queue at ${url.host}: ${causeOf(failure)}. Start Redis, or check --queue.`);
  }
  const watch = () => void redis.once('reconnecting', () => log(`lost the queue at ${url.host}; waiting for it`));
  watch();
  return redis.on('ready', watch);
}
