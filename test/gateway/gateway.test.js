import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DIALECTS } from '../../src/gateway/dialects/index.ts';
import { Meter } from '../../src/gateway/meter.ts';
import { gatewayTo } from '../support/gateway.js';
import { KEYS, sendEvents, sendJson, sse, standIn } from '../support/upstream.js';

const ok = (response) => sendJson(response, 200, { type: 'message' });
const TURN = { model: 'm', tools: [{ name: 'Bash' }] };

test('the key is swapped in, and the body and only the listed headers pass', async ({ onTestFinished }) => {
  const respond = (response) => sendJson(response, 200, {}, { 'request-id': 'r', 'set-cookie': 'c' });
  const { post, vendor } = await gatewayTo('messages', respond, onTestFinished);
  const headers = { authorization: 'Bearer theirs', 'x-api-key': 'theirs', 'anthropic-beta': 'b', cookie: 'c' };
  const reply = await post('{ "model":  "m" }', { path: '/v1/messages?beta=true', headers });
  const [seen] = vendor.requests;
  expect(seen).toMatchObject({ url: '/v1/messages?beta=true', body: '{ "model":  "m" }' });
  expect(seen.headers).toMatchObject({ 'x-api-key': KEYS.ANTHROPIC_API_KEY, 'anthropic-beta': 'b' });
  expect(JSON.stringify(seen.headers)).not.toMatch(/theirs|cookie/);
  expect([reply.headers.get('request-id'), reply.headers.get('set-cookie')]).toEqual(['r', null]);
});

test.for(['/v1/files', '/v1/messages/batches', '/v1/messages/../files', '/v1/responses', '/constructor'])(
  '%s does not pass',
  async (path, { onTestFinished }) => {
    const { post, vendor } = await gatewayTo('messages', ok, onTestFinished);
    expect((await post({}, { path })).status).toBe(404);
    expect(vendor.requests).toEqual([]);
  },
);

const image = { type: 'image', source: { type: 'url', url: 'http://example.invalid' } };
test.for([
  ['messages', { tools: [{ type: 'web_search_20250305' }] }],
  ['messages', { tools: [{ type: 'code_execution_20250825' }] }],
  ['messages', { mcp_servers: [{}] }],
  ['messages', { messages: [{ content: [{ type: 'tool_result', content: [image] }] }] }],
  ['messages', { messages: [{ content: [{ type: 'document', source: { type: 'content', content: [image] } }] }] }],
  ['responses', { tools: [{ type: 'web_search' }] }],
  ['responses', { prompt: { id: 'pmpt_1' } }],
  ['responses', { background: true }],
  ['responses', { input: [{ type: 'additional_tools', tools: [{ type: 'namespace', tools: [{ type: 'mcp' }] }] }] }],
  ['responses', { input: [{ content: [{ type: 'input_image', image_url: 'http://example.invalid' }] }] }],
  ['responses', { input: [{ type: 'function_call_output', output: [{ file_url: 'http://example.invalid' }] }] }],
])('a way out through the vendor is refused: %j', async ([api, body], { onTestFinished }) => {
  const { post, vendor, events } = await gatewayTo(api, ok, onTestFinished);
  expect((await post(body)).status).toBe(400);
  expect([vendor.requests.length, events('refusal').length, events('void').length]).toEqual([0, 1, 0]);
});

test("inline images pass, and so does a tool's input that only looks like a URL source", () => {
  expect(
    DIALECTS.messages.ask({ messages: [{ content: [{ type: 'tool_use', input: image }] }] }).wayOut,
  ).toBeUndefined();
  expect(
    DIALECTS.responses.ask({ input: [{ content: [{ image_url: 'data:image/png;base64,' }] }] }).wayOut,
  ).toBeUndefined();
});

test('a redirect is not followed', async ({ onTestFinished }) => {
  const other = await standIn(ok, onTestFinished);
  const { post } = await gatewayTo(
    'messages',
    (response) => response.writeHead(307, { location: other.url }).end(),
    onTestFinished,
  );
  expect((await post(TURN)).status).toBe(502);
  expect(other.requests).toEqual([]);
});

test('a chunk passes before the next has come', async ({ onTestFinished }) => {
  const respond = (response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: first\n\n');
  const { post } = await gatewayTo('messages', respond, onTestFinished);
  const { value } = await (await post(TURN)).body.getReader().read();
  expect(Buffer.from(value).toString()).toBe('data: first\n\n');
});

test('a failed title request voids nothing, and neither does one for another model', async ({ onTestFinished }) => {
  const respond = (response, { body }) => (body === JSON.stringify(TURN) ? ok(response) : sendJson(response, 403, {}));
  const { post, events } = await gatewayTo('messages', respond, onTestFinished);
  const statuses = [];
  for (const body of [{ model: 'm' }, TURN, { ...TURN, model: 'other' }]) statuses.push((await post(body)).status);
  expect(statuses).toEqual([403, 200, 403]);
  expect(events('void')).toEqual([]);
});

test('replies that keep breaking off are a failure for good', async ({ onTestFinished }) => {
  const { post, events } = await gatewayTo(
    'messages',
    (response) => sendEvents(response, [{ type: 'ping' }]),
    onTestFinished,
  );
  for (let count = 0; count < 4; count++) {
    expect(events('void')).toEqual([]);
    await (await post(TURN)).text();
  }
  expect(events('void')).toHaveLength(1);
});

test('repeated and cumulative usage replaces what came before, wherever the stream is split', () => {
  const start = {
    type: 'message_start',
    message: { usage: { input_tokens: 10, cache_read_input_tokens: 70, output_tokens: 1 } },
  };
  const delta = (output_tokens) => ({ type: 'message_delta', usage: { output_tokens, cache_read_input_tokens: null } });
  const details = { cached_tokens: 70 };
  const completed = {
    type: 'response.completed',
    response: { usage: { input_tokens: 80, input_tokens_details: details, output_tokens: 9 } },
  };
  const streams = { messages: sse([start, start, delta(4), delta(9)]), responses: sse([completed, completed]) };
  fc.assert(
    fc.property(fc.constantFrom('messages', 'responses'), fc.nat(500), (api, cut) => {
      const [meter, bytes] = [new Meter(DIALECTS[api], true), Buffer.from(streams[api])];
      [bytes.subarray(0, cut), bytes.subarray(cut)].forEach((chunk) => meter.push(chunk));
      expect(meter.finish().tokens).toEqual({ input: 10, cacheWrite: 0, cacheRead: 70, output: 9 });
    }),
  );
});
