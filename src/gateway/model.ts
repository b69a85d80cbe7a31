import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Observer } from '../model/events.ts';
import type { Ask } from './dialect.ts';
import { parseOrNothing } from './meter.ts';
import { Relay, type RelayOptions } from './relay.ts';

/** The larger of the vendors' own limits on a request. */
const MAX_BODY_BYTES = 50 * 2 ** 20;
/** All the bodies that are being read at once. An agent with many subagents stays well below it. */
const MAX_HELD_BYTES = 4 * MAX_BODY_BYTES;
const REST_FACTOR = 4;

/** Further paths of a gateway. Each gets the request's JSON, if it has any, and gives the body of the reply. */
export type Services = Record<string, (payload: unknown, observe: Observer) => string | Promise<string>>;

export interface ModelOptions extends RelayOptions {
  services?: Services;
  /** What it returns is the hook's answer. */
  onHook?: (payload: unknown) => object | void | Promise<object | void>;
  /** Why a request for this model may not be paid for, if it may not. */
  veto?: (model: string | null) => string | undefined;
}

/** Checks what a fighter sends to its model API, and hands on only what may go. */
export class ModelDoor {
  readonly relay: Relay;
  private held = 0;
  private turn = Promise.resolve();

  constructor(private readonly options: ModelOptions) {
    this.relay = new Relay(options);
  }

  async handle({ pathname, search }: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { upstream, observe, onHook, veto } = this.options;
    const { dialect } = upstream;
    const send = (status: number, body: object) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const refuse = (status: number, why: string) =>
      send(status, dialect.errorBody(status, `ptybout's gateway: ${why}.`));

    const service = this.options.services?.[pathname];
    const path = dialect.paths[pathname];
    const isKnown = service ?? (request.method === 'POST' && (path ?? pathname === '/hook'));
    if (!isKnown) return refuse(404, 'only model requests pass');
    const body = await this.readBody(request);
    if (!body) return refuse(413, 'the request is too large');
    const json = await this.parse(body);
    if (service) return void response.end(await service(json, observe));
    if (!path) return send(200, (await onHook?.(json)) ?? {});

    const ask = this.read(json);
    if (!ask) return refuse(400, 'this is not a model request');
    const why = ask.wayOut ? `${ask.wayOut.slice(0, 100)}, which the vendor would fetch or run` : veto?.(ask.model);
    if (why) {
      observe({ type: 'refusal', what: why });
      return refuse(400, `refused ${why}`);
    }
    const passed = Object.entries(request.headers).filter(
      ([name]) => /^(accept|user-agent)$/.test(name) || dialect.requestHeaders.test(name),
    );
    const headers = { ...(Object.fromEntries(passed) as Record<string, string>), 'content-type': 'application/json' };
    const main = ask.main && path === Object.values(dialect.paths)[0];
    await this.relay.forward({ path: path + search, headers, body, ask: { ...ask, main } }, response);
  }

  /** One body at a time, with a rest after each, so that no fighter takes more than a share of the monitor's one thread. */
  private parse(body: Buffer): Promise<unknown> {
    this.held += body.length;
    const parsed = this.turn.then(() => {
      const started = performance.now();
      const json = parseOrNothing(body.toString());
      this.held -= body.length;
      return { json, ms: performance.now() - started };
    });
    this.turn = parsed.then(({ ms }) => (ms > 1 ? sleep(ms * REST_FACTOR, undefined, { ref: false }) : undefined));
    return parsed.then(({ json }) => json);
  }

  private read(json: unknown): Ask | undefined {
    try {
      return this.options.upstream.dialect.ask(json);
    } catch {
      return undefined;
    }
  }

  private async readBody(request: IncomingMessage): Promise<Buffer | undefined> {
    const chunks: Buffer[] = [];
    let [length, fits] = [0, true];
    try {
      for await (const chunk of request as AsyncIterable<Buffer>) {
        fits &&= length + chunk.length <= MAX_BODY_BYTES && this.held + chunk.length <= MAX_HELD_BYTES;
        if (!fits) continue;
        chunks.push(chunk);
        length += chunk.length;
        this.held += chunk.length;
      }
      return fits ? Buffer.concat(chunks) : undefined;
    } finally {
      this.held -= length;
    }
  }
}
