import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Ask, Dialect, Line, Reading, SseEvent } from '../dialect.ts';
import { objectsIn, textIn } from './content.ts';

/** Tools that the agent runs itself. Every other type runs on the vendor's servers. */
const LOCAL_TOOLS = ['function', 'custom', 'namespace', 'local_shell', 'apply_patch', 'tool_search'];
/** The failures of a response that are the vendor's or the account's. Any other code is about the request. */
const UPSTREAM_CODE = /server|rate_limit|quota|overloaded|slow_down/;
/** The longest that Codex waits for a command in one call. */
const MAX_YIELD_MS = 30_000;

const request = z.object({
  model: z.string().nullish(),
  stream: z.boolean().nullish(),
  text: z.object({ format: z.object({ type: z.string() }).nullish() }).nullish(),
  tools: z.unknown().optional(),
  input: z.unknown().optional(),
  prompt: z.unknown().optional(),
  background: z.boolean().nullish(),
});

const failure = z.object({ code: z.string().nullish(), message: z.string() });
const item = z.object({
  type: z.string(),
  content: z.array(z.object({ text: z.string().optional(), refusal: z.string().optional() })).nullish(),
});
const response = z.object({
  status: z.string().optional(),
  output: z.array(item).nullish(),
  error: failure.nullish(),
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      input_tokens_details: z
        .object({ cached_tokens: z.number().nullish(), cache_write_tokens: z.number().nullish() })
        .nullish(),
    })
    .nullish(),
});
const event = z.object({ type: z.string(), item: item.optional(), response: response.optional() });

export const responses: Dialect = {
  vendor: 'openai',
  keyVariable: 'OPENAI_API_KEY',
  baseVariable: 'OPENAI_BASE_URL',
  defaultBase: 'https://api.openai.com/v1',
  paths: { '/v1/responses': '/responses' },
  requestHeaders:
    /^(x-codex-|x-openai-|x-stainless-|openai-beta$|originator$|(session|thread)[-_]id$|x-client-request-id$)/,
  responseHeaders: /^(x-codex-|x-ratelimit-|x-request-id$|openai-model$|x-reasoning-included$|x-should-retry$)/,
  authorize: (key) => ({ authorization: `Bearer ${key}` }),

  ask(body) {
    const { model, stream, text, tools, input, prompt, background } = request.parse(body);
    // A stored prompt brings its own tools, which cannot be seen from here.
    const stored = prompt ? 'a stored prompt' : undefined;
    // A response in the background is paid for after the gateway's reply has ended, where no budget counts it.
    const unmetered = background ? 'a response in the background' : undefined;
    const wayOut = stored ?? unmetered ?? serverTool(tools) ?? remoteInput(input);
    return { model: model ?? null, main: (text?.format?.type ?? 'text') === 'text', stream: stream ?? false, wayOut };
  },

  read(reading, raw) {
    const streamed = event.safeParse(raw).data;
    if (!streamed) return readResponse(reading, response.safeParse(raw).data);
    if (streamed.type === 'response.output_item.done' && streamed.item) readItem(reading, streamed.item);
    if (/^response\.(completed|incomplete|failed)$/.test(streamed.type)) readResponse(reading, streamed.response);
    if (streamed.type === 'error') readFailure(reading, failure.safeParse(raw).data);
  },

  errorBody: (status, message) => ({
    error: { type: status >= 500 ? 'server_error' : 'invalid_request_error', message, param: null, code: null },
  }),
  scripted: { unfinished, lastResult, reply },
};

function serverTool(tools: unknown): string | undefined {
  return objectsIn(tools)
    .map(({ type, tools }) => (LOCAL_TOOLS.includes(String(type)) ? serverTool(tools) : String(type)))
    .find(Boolean);
}

/** An input item can list tools too. */
function remoteInput(input: unknown): string | undefined {
  return objectsIn(input)
    .map(({ tools, image_url, file_url, file_id, content, output }) => {
      const isInline = !image_url || (typeof image_url === 'string' && image_url.startsWith('data:'));
      if (!isInline || file_url || file_id) return 'content given by URL or file id';
      return serverTool(tools) ?? remoteInput(content) ?? remoteInput(output);
    })
    .find(Boolean);
}

function readItem(reading: Reading, { type, content }: z.infer<typeof item>): void {
  reading.callsTool ||= type.endsWith('_call');
  if (type === 'message') reading.text = (content ?? []).map(({ text, refusal }) => text ?? refusal ?? '').join('');
}

function readResponse(reading: Reading, whole: z.infer<typeof response> | undefined): void {
  if (!whole) return;
  reading.complete = true;
  for (const entry of whole.output ?? []) readItem(reading, entry);
  readFailure(reading, whole.error);
  if (!whole.usage) return;
  // This API's input count includes what was read from the cache and written to it.
  const { input_tokens, output_tokens: output, input_tokens_details: details } = whole.usage;
  const [cacheRead, cacheWrite] = [details?.cached_tokens ?? 0, details?.cache_write_tokens ?? 0];
  reading.tokens = { input: Math.max(0, input_tokens - cacheRead - cacheWrite), cacheWrite, cacheRead, output };
}

function readFailure(reading: Reading, error: z.infer<typeof failure> | null | undefined): void {
  if (error) reading.error = { message: error.message, upstream: UPSTREAM_CODE.test(error.code ?? 'server') };
}

function unfinished(body: unknown): number | undefined {
  const last = objectsIn(request.parse(body).input).findLast(({ type }) => type === 'function_call_output');
  const header = JSON.stringify(last?.output ?? '').split('Output:')[0] ?? '';
  const session = /Process running with session ID (\d+)/.exec(header)?.[1];
  return session === undefined ? undefined : Number(session);
}

function lastResult(body: unknown): string {
  const items = objectsIn(request.parse(body).input);
  return textIn(items.findLast(({ type }) => String(type).endsWith('_call_output'))?.output);
}

function reply({ pieces, run, tool, resume, tokens }: Line, { model }: Ask): { events: SseEvent[]; whole: object } {
  const id = randomUUID().replaceAll('-', '');
  const output: object[] = [];
  const items: SseEvent[] = [];
  if (pieces.length > 0) {
    const content = [{ type: 'output_text', text: pieces.join(''), annotations: [] }];
    const message = { type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content };
    const at = { output_index: output.push(message) - 1 };
    items.push({ type: 'response.output_item.added', ...at, item: { ...message, content: [] } });
    items.push(
      ...pieces.map((delta) => ({
        type: 'response.output_text.delta',
        ...at,
        item_id: message.id,
        content_index: 0,
        delta,
      })),
    );
    items.push({ type: 'response.output_item.done', ...at, item: message });
  }
  const call = (name: string, input: object | string) => {
    const kind =
      typeof input === 'string'
        ? { type: 'custom_tool_call', input }
        : { type: 'function_call', arguments: JSON.stringify(input) };
    const item = { ...kind, id: `fc_${id}`, call_id: `call_${id}`, name };
    items.push({ type: 'response.output_item.done', output_index: output.push(item) - 1, item });
  };
  if (run) call('exec_command', { cmd: run.command, yield_time_ms: run.background ? 250 : MAX_YIELD_MS });
  if (tool) call(tool.name, tool.input);
  if (resume !== undefined) call('write_stdin', { session_id: resume, chars: '', yield_time_ms: MAX_YIELD_MS });

  const usage = {
    input_tokens: tokens.input,
    output_tokens: tokens.output,
    total_tokens: tokens.input + tokens.output,
  };
  const opening = { id: `resp_${id}`, object: 'response', model, status: 'in_progress', output: [] };
  const whole = { ...opening, status: 'completed', output, usage };
  return {
    whole,
    events: [
      { type: 'response.created', response: opening },
      ...items,
      { type: 'response.completed', response: whole },
    ],
  };
}
