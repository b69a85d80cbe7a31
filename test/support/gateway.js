import { once } from 'node:events';
import { createServer } from 'node:net';
import { vi } from 'vitest';
import { DIALECTS } from '../../src/gateway/dialects/index.ts';
import { serveGateway } from '../../src/gateway/gateway.ts';
import { Hosts } from '../../src/gateway/hosts.ts';
import { vendorUpstream } from '../../src/gateway/upstream.ts';
import { standIn, vendorEnv } from './upstream.js';

/** A gateway on the loopback, in front of a stand-in vendor that `respond` speaks for. */
export async function gatewayTo(api, respond, onFinished, options = {}) {
  const vendor = await standIn(respond, onFinished);
  for (const pair of Object.entries(vendorEnv(vendor.url))) vi.stubEnv(...pair);
  const upstream = vendorUpstream(DIALECTS[api], 'a');
  vi.unstubAllEnvs();

  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${listener.address().port}`;
  const events = [];
  const observe = (event) => events.push(event);
  const model = {
    upstream,
    bell: Promise.resolve(),
    isOwn: () => true,
    leastReplySeconds: 0,
    price: () => null,
    ...options,
  };
  onFinished(serveGateway(listener, { hosts: new Hosts([]), observe, model }).close);

  const post = (body, { path = `/v1/${api}`, headers } = {}) =>
    fetch(url + path, { method: 'POST', headers, body: typeof body === 'string' ? body : JSON.stringify(body) });
  return { url, post, vendor, events: (type) => events.filter((event) => event.type === type) };
}
