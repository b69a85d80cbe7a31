import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Server } from 'node:net';
import { parseOrNothing } from './meter.ts';
import { Relay, type RelayOptions } from './relay.ts';

/** The larger of the vendors' own limits on a request. */
const MAX_BODY_BYTES = 50 * 2 ** 20;
const MAX_CONNECTIONS = 64;

export interface GatewayOptions extends RelayOptions {
  onHook: (payload: unknown) => void;
}

export type Gateway = Pick<Relay, 'settled' | 'close'>;

/** One fighter's only way out: its model API, and its hooks. */
export function serveGateway(listener: Server, options: GatewayOptions): Gateway {
  const { upstream, observe, onHook } = options;
  const { dialect } = upstream;
  const relay = new Relay(options);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const send = (status: number, body: object) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const refuse = (status: number, why: string) =>
      send(status, dialect.errorBody(status, `ptybout's gateway: ${why}.`));

    const { pathname, search } = new URL(request.url ?? '/', 'http://gateway');
    const path = dialect.paths[pathname];
    if (request.method !== 'POST' || (!path && pathname !== '/hook')) return refuse(404, 'only model requests pass');
    const body = await readBody(request);
    if (!body) return refuse(413, 'the request is too large');
    const json = parseOrNothing(body.toString());
    if (!path) {
      onHook(json);
      return send(200, {});
    }

    const ask = unlessMalformed(() => dialect.ask(json));
    if (!ask) return refuse(400, 'this is not a model request');
    if (ask.wayOut) {
      observe({ type: 'refusal', what: `${ask.wayOut.slice(0, 100)}, which the vendor would fetch or run` });
      return refuse(400, 'server-side tools and content given by URL are off in a battle');
    }
    const passed = Object.entries(request.headers).filter(
      ([name]) => /^(accept|user-agent)$/.test(name) || dialect.requestHeaders.test(name),
    );
    const headers = { ...(Object.fromEntries(passed) as Record<string, string>), 'content-type': 'application/json' };
    const main = ask.main && path === Object.values(dialect.paths)[0];
    await relay.forward({ path: path + search, headers, body, ask: { ...ask, main } }, response);
  }

  // An agent keeps its connection through a long command, and closing it would race with the next request.
  const server = createServer({ keepAliveTimeout: 0, noDelay: true }, (request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
  server.maxConnections = MAX_CONNECTIONS;
  server.listen(listener);
  return {
    settled: () => relay.settled(),
    close() {
      relay.close();
      server.close().closeAllConnections();
    },
  };
}

async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if ((length += chunk.length) <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return length <= MAX_BODY_BYTES ? Buffer.concat(chunks) : undefined;
}

function unlessMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
