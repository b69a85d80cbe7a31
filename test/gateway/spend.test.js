import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { describe, expect, test } from 'vitest';
import { DIALECTS } from '../../src/gateway/dialects/index.ts';
import { loadPrices } from '../../src/gateway/prices.ts';
import { eventually } from '../support/eventually.js';
import { gatewayTo } from '../support/gateway.js';
import { sendEvents, sendJson, sse } from '../support/upstream.js';
import { User } from '../support/user.js';

const SENT = { input: 11, cacheWrite: 222, cacheRead: 3333, output: 44 };
const opening = { input_tokens: 11, cache_creation_input_tokens: 222, cache_read_input_tokens: 3333, output_tokens: 1 };
const message = { id: 'm', type: 'message', role: 'assistant', content: [], usage: { ...opening, output_tokens: 44 } };
const usage = {
  input_tokens: 3566,
  input_tokens_details: { cached_tokens: 3333, cache_write_tokens: 222 },
  output_tokens: 44,
};
const response = { id: 'r', object: 'response', status: 'completed', output: [], usage };

const APIS = {
  messages: {
    whole: message,
    events: [
      { type: 'message_start', message: { ...message, usage: opening } },
      { type: 'message_delta', delta: {}, usage: { output_tokens: 44 } },
      { type: 'message_stop' },
    ],
    beforeTheCut: { ...SENT, output: 1 },
    client(baseURL) {
      const { messages } = new Anthropic({ baseURL, apiKey: 'placeholder', authToken: null, maxRetries: 0 });
      const request = {
        model: 'm',
        max_tokens: 9,
        messages: [],
        tools: [{ name: 't', input_schema: { type: 'object' } }],
      };
      return (stream) => (stream ? messages.stream(request).finalMessage() : messages.create(request));
    },
  },
  responses: {
    whole: response,
    events: [
      { type: 'response.created', response: { ...response, usage: null } },
      { type: 'response.completed', response },
    ],
    beforeTheCut: null,
    client(url) {
      const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'placeholder', maxRetries: 0 });
      return (stream) =>
        stream
          ? responses.stream({ model: 'm', input: '' }).finalResponse()
          : responses.create({ model: 'm', input: '' });
    },
  },
};

describe.each(Object.entries(APIS))(
  "with the vendor's SDK as the client of %s, the tokens counted are those sent",
  (api, { whole, events, beforeTheCut, client }) => {
    const answer = (reply, { body }) =>
      JSON.parse(body).stream ? sendEvents(reply, events) : sendJson(reply, 200, whole);
    const counted = (gateway, expected) =>
      eventually(() => gateway.events('reply').map((reply) => reply.usage)).toMatchObject(expected);

    test.for([true, false])('streamed: %s', async (stream, { onTestFinished }) => {
      const gateway = await gatewayTo(api, answer, onTestFinished);
      expect((await client(gateway.url)(stream)).usage).toMatchObject(whole.usage);
      await counted(gateway, [SENT]);
    });

    test('retried', async ({ onTestFinished }) => {
      const respond = (reply, seen, count) =>
        count < 3 ? sendJson(reply, 529, whole, { 'retry-after': '0.01' }) : answer(reply, seen);
      const gateway = await gatewayTo(api, respond, onTestFinished);
      await client(gateway.url)(true);
      await counted(gateway, [SENT]);
      expect(gateway.events('retry')).toHaveLength(2);
    });

    test('cut off, and asked again without streaming', async ({ onTestFinished }) => {
      const cut = (reply) =>
        reply
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(sse(events.slice(0, 1)), () => reply.socket.end());
      const gateway = await gatewayTo(
        api,
        (reply, seen, count) => (count === 1 ? cut(reply) : answer(reply, seen)),
        onTestFinished,
      );
      await expect(client(gateway.url)(true)).rejects.toThrow();
      await client(gateway.url)(false);
      await counted(gateway, [beforeTheCut, SENT]);
    });
  },
);

test("prices are the user's, or the library's, or unknown", async () => {
  const file = `${new User().folder({ p: '["my-1.5"]\ninput = 1\ncache_write = 10\ncache_read = 100\noutput = 1000' })}/p`;
  const price = await loadPrices(file);
  expect(price(DIALECTS.responses, 'my-1.5', SENT)).toBeCloseTo((11 + 2220 + 333300 + 44000) / 1e6, 9);
  expect(price(DIALECTS.messages, 'claude-haiku-4-5', { ...SENT, cacheWriteHour: 22 })).toBeCloseTo(
    (11 + 200 * 1.25 + 22 * 2 + 333.3 + 44 * 5) / 1e6,
    9,
  );
  expect(price(DIALECTS.messages, 'no-such-model', SENT)).toBeNull();
});

test.each([
  ['50k', () => []],
  [
    '$0.05',
    (user) => [
      '--prices',
      `${user.folder({ p: ['claude-opus-5-6', 'gpt-6.3-astra'].map((model) => `["${model}"]\ninput = 1\noutput = 1\n`).join('') })}/p`,
    ],
  ],
])('a budget of %s ends both agents, voids nothing, and their work is verified', async (budget, prices) => {
  const user = new User();
  const steps = Array(20).fill({ run: 'touch x' });
  const battle = await user.battle([
    ...user.scripted({ claude: steps, codex: steps }),
    '--budget',
    budget,
    '--verify',
    'test -f x',
    ...prices(user),
  ]);
  expect(battle.exitCode).toBe(0);
  for (const { end, score, usage } of battle.result.fighters) {
    expect([end, score]).toEqual(['budget', 1]);
    expect(usage.input + usage.output).toBeGreaterThanOrEqual(50_000);
    expect(usage.input + usage.output).toBeLessThan(70_000);
    expect(usage.usd).toEqual(budget === '50k' ? null : expect.closeTo((usage.input + usage.output) / 1e6, 6));
  }
});
