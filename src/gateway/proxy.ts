import { once } from 'node:events';
import { type IncomingMessage, request as httpRequest, type ServerResponse } from 'node:http';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import type { Observer } from '../model/events.ts';
import { describeRefusal } from '../model/format.ts';
import { type Hosts, type Target, targetOf } from './hosts.ts';

/** A client that is refused tries again and again. */
const MAX_REFUSALS = 100;

/** An HTTP proxy to the hosts that the user allows. */
export class Proxy {
  private readonly refused = new Set<string>();
  private readonly sockets = new Set<Duplex>();

  constructor(
    private readonly hosts: Hosts,
    private readonly observe: Observer,
    private readonly isNews: () => boolean,
  ) {}

  /** CONNECT, which clients use for https. */
  async tunnel(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    this.keep(client);
    const far = await this.open(targetOf(new URL(`https://${request.url}`), 443));
    if ('why' in far) return void client.end(`HTTP/1.1 ${far.status} ${far.why}\r\nContent-Length: 0\r\n\r\n`);
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    far.write(head);
    pipeline(client, far, client, () => {});
  }

  /** A plain http request with a whole URL. */
  async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '');
    const far = await this.open(targetOf(url, 80));
    if ('why' in far) return void response.writeHead(far.status, far.why).end(`${far.why}\n`);
    const passed = Object.entries(request.headers).filter(([name]) => !/^(proxy-|connection$|keep-alive$)/.test(name));
    // With a Host of its own choosing, a client could reach any site that shares the address.
    const headers = { ...Object.fromEntries(passed), host: url.host };
    const onward = httpRequest({
      createConnection: () => far,
      method: request.method,
      path: url.pathname + url.search,
      headers,
    });
    onward.on('error', () => response.destroy());
    onward.on('response', (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers), () => far.destroy()),
    );
    request.pipe(onward);
  }

  close(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  private async open(target: Target): Promise<Socket | { status: number; why: string }> {
    try {
      const access = await this.hosts.decide(target);
      if ('needs' in access) return { status: 403, why: `ptybout ${this.refuse(target, access.needs)}` };
      // Only the addresses that were checked are tried, whatever the name would resolve to now.
      const checked: LookupFunction = (_, __, done) =>
        done(
          null,
          access.addresses.map((address) => ({ address, family: isIP(address) })),
        );
      const far = this.keep(connect({ ...target, lookup: checked, autoSelectFamily: true, allowHalfOpen: true }));
      await once(far, 'connect');
      return far;
    } catch (error) {
      return { status: 502, why: `ptybout could not reach ${target.host}: ${(error as NodeJS.ErrnoException).code}` };
    }
  }

  private refuse({ host, port }: Target, needs: string): string {
    const refusal = { type: 'refusal', what: `${host}:${port}`, needs } as const;
    if (this.isNews() && !this.refused.has(refusal.what) && this.refused.size < MAX_REFUSALS) {
      this.refused.add(refusal.what);
      this.observe(refusal);
    }
    return describeRefusal(refusal);
  }

  private keep<T extends Duplex>(socket: T): T {
    this.sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
  }
}
