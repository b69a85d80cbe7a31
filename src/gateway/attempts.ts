import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { EventOf, Observer } from '../model/events.ts';
import { parseOrNothing } from './meter.ts';
import type { Call, Upstream } from './upstream.ts';

/** The waits before each retry, where the upstream names none. */
const BACKOFF_SECONDS = [0.5, 1, 2, 4, 8];
const MAX_WAIT_SECONDS = 60;
const MAX_MESSAGE = 300;

/** A request that got no reply. `status` is undefined where the upstream did not answer at all. */
export interface Failure {
  status?: number;
  message: string;
  body?: string;
  headers?: Headers;
}

export type Remedy = Pick<EventOf<'void'>, 'fix' | 'lasting'>;

const errorBody = z.object({ error: z.object({ message: z.string() }) });

/** Sends one fighter's requests, with the same bounded retries for every agent. */
export class Attempts {
  /** How many requests are past their first attempt. */
  retrying = 0;
  private reached = false;

  constructor(
    private readonly upstream: Upstream,
    private readonly observe: Observer,
  ) {}

  async send(call: Call, attempt = 0): Promise<Response | Failure> {
    const started = performance.now();
    const outcome = await this.once(call);
    const backoff = BACKOFF_SECONDS[attempt];
    if (outcome instanceof Response || backoff === undefined || !call.ask.main || !this.mayPass(outcome))
      return outcome;

    const wait = Math.min(Number(outcome.headers?.get('retry-after')) || backoff, MAX_WAIT_SECONDS);
    const seconds = (performance.now() - started) / 1000 + wait;
    this.observe({ type: 'retry', cause: String(outcome.status ?? outcome.message), seconds });
    this.retrying++;
    return sleep(wait * 1000, undefined, { signal: call.signal })
      .then(() => this.send(call, attempt + 1))
      .finally(() => this.retrying--);
  }

  private async once(call: Call): Promise<Response | Failure> {
    try {
      const response = await this.upstream.send(call);
      this.reached = true;
      if (response.ok) return response;
      const body = this.upstream.redact(await response.text());
      const message = errorBody.safeParse(parseOrNothing(body)).data?.error.message ?? (body || response.statusText);
      return { status: response.status, message: message.slice(0, MAX_MESSAGE), body, headers: response.headers };
    } catch (error) {
      call.signal.throwIfAborted();
      const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      return { message: this.upstream.redact(cause.code ?? cause.message) };
    }
  }

  private mayPass({ status, headers }: Failure): boolean {
    if (status === undefined) return this.reached;
    return (status === 408 || status === 429 || status >= 500) && headers?.get('x-should-retry') !== 'false';
  }
}

export function describeFailure({ status, message }: Failure): string {
  return status ? `answered ${status}: ${message}` : `could not be reached: ${message}`;
}

/** What to do about a failure for good. Undefined where the request, and not the API, was at fault. */
export function remedyFor({ status, message }: Failure, { dialect }: Upstream): Remedy | undefined {
  const mend = (fix: string) => ({ fix, lasting: true });
  if (status === undefined || status < 400) return mend(`Check the network and ${dialect.baseVariable}.`);
  if (status === 401 || status === 403) return mend(`Check ${dialect.keyVariable}.`);
  // One vendor reports an empty account as a 400.
  if (status === 402 || (status === 400 && /^your credit balance/i.test(message)))
    return mend('Add credit to the API account.');
  if (status === 429) return { fix: "Check the API account's limits, or try again later." };
  return status === 408 || status >= 500 ? { fix: 'Try again later.' } : undefined;
}
