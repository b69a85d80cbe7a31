import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { GATEWAY, type Listener } from '../model/arena.ts';
import type { Observer } from '../model/events.ts';
import type { Hosts } from './hosts.ts';
import { ModelDoor, type ModelOptions } from './model.ts';
import { Proxy } from './proxy.ts';

const MAX_CONNECTIONS = 256;

export interface GatewayOptions {
  hosts: Hosts;
  observe: Observer;
  model?: Omit<ModelOptions, 'observe'>;
}

export interface Gateway {
  /** Resolves once it is known whether the model API was failing the fighter. */
  settled(): Promise<void>;
  silence(): number;
  close(): void;
}

/** An arena's only way out: the allowed hosts, and for an agent its model API and its hooks. */
export function serveGateway(listener: Listener, { hosts, observe, model }: GatewayOptions): Gateway {
  const door = model && new ModelDoor({ ...model, observe });
  // What an agent fetches before its model has answered is its own news and updates, and no part of the work.
  const proxy = new Proxy(hosts, observe, () => !model?.isOwn || door!.relay.hasAnswered);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '/', GATEWAY);
    if (url.origin !== GATEWAY) await proxy.forward(request, response);
    else if (door) await door.handle(url, request, response);
    else response.writeHead(404).end();
  }

  // An agent keeps its connection through a long command, and closing it would race with the next request.
  const server = createServer({ keepAliveTimeout: 0, noDelay: true }, (request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
  server.on(
    'connect',
    (request, client, head) => void proxy.tunnel(request, client, head).catch(() => client.destroy()),
  );
  server.maxConnections = MAX_CONNECTIONS;
  server.listen(listener);
  return {
    settled: async () => door?.relay.settled(),
    silence: () => door?.relay.silence() ?? 0,
    close() {
      door?.relay.close();
      proxy.close();
      server.close().closeAllConnections();
    },
  };
}
