import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const KEYS = { ANTHROPIC_API_KEY: 'made-up-key-a-5f1c', OPENAI_API_KEY: 'made-up-key-o-9d3e' };

export function vendorEnv(url) {
  return { ...KEYS, ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: `${url}/v1` };
}

/** A server on the loopback that keeps what it was asked. */
export async function standIn(respond, onFinished) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const seen = { url: request.url, headers: request.headers, body: await text(request) };
    requests.push(seen);
    await respond(response, seen, requests.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onFinished?.(close);
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, close };
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function sse(events) {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

export function sendEvents(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(sse(events));
}
