import { once, setMaxListeners } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EventOf, Observer } from '../model/events.ts';
import type { Usage } from '../model/result.ts';
import { Attempts, describeFailure, type Failure, type Remedy, remedyFor } from './attempts.ts';
import type { Reading, Tokens } from './dialect.ts';
import { Meter } from './meter.ts';
import type { Pricer } from './prices.ts';
import type { Call, Upstream } from './upstream.ts';

/** An agent asks again after a reply that breaks off. This many in a row is a failure for good. */
const MAX_BROKEN = 4;
const MAX_TEXT = 10_000;
/** An API that turns a request down says so sooner than this. */
const FIRST_ANSWER_MS = 2000;

type Reply = Omit<EventOf<'reply'>, 'type' | 'fighter' | 'main'>;

export interface RelayOptions {
  upstream: Upstream;
  observe: Observer;
  bell: Promise<void>;
  /** No reply passes sooner than this, so that the faster API does not simply win. */
  leastReplySeconds: number;
  /** Whether the fighter's own process, and not one that it started, calls from this port. Without it, only a first request counts as its own. */
  isOwn?: (port: number) => boolean;
  price: Pricer;
}

/** Carries one fighter's model requests to its upstream, and decides when that has failed for good. */
export class Relay {
  hasAnswered = false;
  private readonly attempts: Attempts;
  private firstModel: string | null | undefined;
  private broken = 0;
  private open = 0;
  private heardAt = 0;
  /** The fighter's own requests that have no outcome yet. */
  private readonly pending = new Set<Promise<unknown>>();
  private readonly closed = new AbortController();

  constructor(private readonly options: RelayOptions) {
    this.attempts = new Attempts(options.upstream, options.observe);
    setMaxListeners(0, this.closed.signal);
  }

  async forward(request: Omit<Call, 'signal'>, response: ServerResponse): Promise<void> {
    const { observe, bell, isOwn, leastReplySeconds } = this.options;
    const { main, model } = request.ask;
    if (main && this.firstModel === undefined) {
      this.firstModel = model;
      observe({ type: 'ready' });
    }
    // A loser must not be able to force a void, by a bad request from its shell or one for a model that it may not use.
    const counts = isOwn
      ? main && model === this.firstModel && isOwn(response.socket?.remotePort ?? 0)
      : !this.hasAnswered;
    const hangUp = new AbortController();
    response.on('close', () => hangUp.abort());
    observe({ type: 'request', main, model });
    if (main) await bell;
    if (counts && this.open++ === 0) this.heardAt = performance.now();

    // A request that counts is seen through even if its fighter has died, in case the API was failing it.
    const callOff = new AbortController();
    const signal = AbortSignal.any([this.closed.signal, counts ? callOff.signal : hangUp.signal]);
    const least = leastReplySeconds > 0 && sleep(leastReplySeconds * 1000, undefined, { signal }).catch(() => {});
    const attempt = this.attempts.send({ ...request, signal }).catch(() => undefined);
    const judged = attempt.then((outcome) => outcome && !(outcome instanceof Response) && this.judge(outcome, counts));
    if (counts) this.pending.add(judged);
    const [outcome] = await Promise.all([attempt, judged.finally(() => this.pending.delete(judged)), least]);

    this.hasAnswered ||= counts && outcome instanceof Response;
    if (hangUp.signal.aborted) callOff.abort();
    else hangUp.signal.addEventListener('abort', () => callOff.abort());
    let reply = failed('dropped', '');
    if (outcome instanceof Response)
      reply = this.assess(await this.pass(outcome, response, signal), { model, counts, hungUp: signal.aborted });
    else if (outcome) reply = this.fail(outcome, response);
    if (counts) this.open--;
    observe({ type: 'reply', main, ...reply });
  }

  /** Resolves once it is known whether the API was failing the fighter: one that it never answered, or is being asked again. */
  async settled(): Promise<void> {
    const decided = Promise.all(this.pending);
    if (!this.hasAnswered) await Promise.race([decided, sleep(FIRST_ANSWER_MS, undefined, { ref: false })]);
    if (this.attempts.retrying > 0) await decided;
  }

  /** For how many seconds the API has sent nothing, while a request of the fighter's own has been open. */
  silence(): number {
    return this.open > 0 ? (performance.now() - this.heardAt) / 1000 : 0;
  }

  close(): void {
    this.closed.abort();
  }

  private async pass(from: Response, to: ServerResponse, signal: AbortSignal): Promise<Reading> {
    const streamed = from.headers.get('content-type')?.includes('text/event-stream') ?? false;
    const meter = new Meter(this.options.upstream.dialect, streamed);
    to.writeHead(from.status, this.passedHeaders(from.headers)).flushHeaders();
    let isCut = false;
    try {
      for await (const chunk of (from.body ?? []) as AsyncIterable<Uint8Array>) {
        const hasRoom = to.write(chunk);
        this.heardAt = performance.now();
        meter.push(chunk);
        if (hasRoom) continue;
        // A fighter that does not read is not kept waiting by the API.
        this.heardAt = Infinity;
        await once(to, 'drain', { signal });
      }
    } catch {
      isCut = true;
    }
    if (isCut) to.destroy();
    else to.end();
    return meter.finish();
  }

  private assess(
    reading: Reading,
    { model, counts, hungUp }: { model: string | null; counts: boolean; hungUp: boolean },
  ): Reply {
    const usage = reading.tokens && this.usageOf(reading.tokens, model);
    if (reading.complete && !reading.error) {
      this.broken = 0;
      return { outcome: 'ok', final: !reading.callsTool, text: reading.text.slice(-MAX_TEXT), usage };
    }
    if (hungUp && !reading.error) return { ...failed('dropped', ''), usage };
    const text = this.options.upstream.redact(reading.error?.message ?? 'the reply broke off');
    if (reading.error?.upstream === false || !counts) return { ...failed('rejected', text), usage };
    if (++this.broken >= MAX_BROKEN)
      this.giveUp(`failed ${MAX_BROKEN} replies in a row: ${text}`, { fix: 'Try again later.' });
    return { ...failed('broken', text), usage };
  }

  private usageOf(tokens: Tokens, model: string | null): Usage {
    const { input, cacheWrite, cacheRead, output } = tokens;
    return {
      input,
      cacheWrite,
      cacheRead,
      output,
      usd: this.options.price(this.options.upstream.dialect, model, tokens),
    };
  }

  private judge(failure: Failure, counts: boolean): void {
    const remedy = remedyFor(failure, this.options.upstream);
    if (remedy && counts) this.giveUp(describeFailure(failure), remedy);
  }

  private fail(failure: Failure, to: ServerResponse): Reply {
    const { upstream } = this.options;
    const { status, body, headers } = failure;
    const cause = describeFailure(failure);
    to.writeHead(status && status >= 400 ? status : 502, {
      'content-type': 'application/json',
      ...this.passedHeaders(headers),
    });
    to.end(body ?? JSON.stringify(upstream.dialect.errorBody(502, `${upstream.name} ${cause}`)));
    return failed('rejected', `${upstream.name} ${cause}`);
  }

  private giveUp(cause: string, remedy: Remedy): void {
    this.options.observe({ type: 'void', cause: `its model API (${this.options.upstream.name}) ${cause}`, ...remedy });
  }

  private passedHeaders(headers = new Headers()): Record<string, string> {
    const { responseHeaders } = this.options.upstream.dialect;
    const passes = (name: string) => /^(content-type|retry-after(-ms)?)$/.test(name) || responseHeaders.test(name);
    return Object.fromEntries([...headers].filter(([name]) => passes(name)));
  }
}

function failed(outcome: Reply['outcome'], text: string): Reply {
  return { outcome, final: false, text, usage: null };
}
