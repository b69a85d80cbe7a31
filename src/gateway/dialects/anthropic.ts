import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Ask, Dialect, Line, Reading, SseEvent } from '../dialect.ts';
import { objectsIn, textIn } from './content.ts';

/** Tools that the agent runs itself, and the search among them. Every other type runs on the vendor's servers. */
const LOCAL_TOOL = /^(custom$|bash_|text_editor_|computer_|memory_|tool_search_tool_)/;
const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const request = z.object({
  model: z.string().nullish(),
  stream: z.boolean().nullish(),
  tools: z.array(z.object({ type: z.string().nullish(), name: z.string().nullish() })).nullish(),
  mcp_servers: z.array(z.unknown()).nullish(),
  system: z.unknown().optional(),
  messages: z.unknown().optional(),
});

const count = z.number().nullish();
const usage = z.object({
  input_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
  output_tokens: count,
  cache_creation: z.object({ ephemeral_1h_input_tokens: count }).nullish(),
});
const block = z.object({ type: z.string(), text: z.string().optional() });
const data = z.object({
  type: z.string(),
  message: z.object({ usage: usage.nullish() }).optional(),
  usage: usage.nullish(),
  content: z.array(block).optional(),
  content_block: block.optional(),
  delta: z.object({ text: z.string().optional() }).optional(),
  error: z.object({ type: z.string(), message: z.string() }).optional(),
});

export const messages: Dialect = {
  vendor: 'anthropic',
  keyVariable: 'ANTHROPIC_API_KEY',
  baseVariable: 'ANTHROPIC_BASE_URL',
  defaultBase: 'https://api.anthropic.com',
  paths: { '/v1/messages': '/v1/messages', '/v1/messages/count_tokens': '/v1/messages/count_tokens' },
  requestHeaders: /^(anthropic-|x-claude-code-|x-stainless-|x-app$)/,
  responseHeaders: /^(anthropic-ratelimit-|request-id$|x-should-retry$)/,
  authorize: (key) => ({ 'x-api-key': key }),

  ask(body) {
    const { model, stream, tools, mcp_servers, system, messages } = request.parse(body);
    const serverTool = tools?.find(({ type }) => type && !LOCAL_TOOL.test(type))?.type;
    const wayOut = serverTool ?? (mcp_servers?.length ? 'mcp_servers' : remoteSource([system, messages]));
    const shellTool = tools?.find(({ name }) => name?.toLowerCase() === 'bash')?.name ?? undefined;
    return { model: model ?? null, shellTool, main: Boolean(tools?.length), stream: stream ?? false, wayOut };
  },

  read(reading, raw) {
    const event = data.safeParse(raw).data;
    if (!event) return;
    readUsage(reading, event.usage ?? event.message?.usage);
    for (const { type, text } of event.content ?? (event.content_block ? [event.content_block] : [])) {
      reading.callsTool ||= type === 'tool_use';
      reading.text += text ?? '';
    }
    reading.text += event.delta?.text ?? '';
    reading.complete ||= event.type === 'message_stop' || event.type === 'message';
    if (event.error) reading.error = { message: event.error.message, upstream: event.error.type !== ERROR_TYPES[400] };
  },

  errorBody: (status, message) => ({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }),
  scripted: { unfinished: () => undefined, lastResult, reply },
};

function lastResult(body: unknown): string {
  const blocks = objectsIn(request.parse(body).messages).flatMap(({ content }) => objectsIn(content));
  return textIn(blocks.findLast(({ type }) => type === 'tool_result')?.content);
}

/** Looks only where content blocks can be. A tool's input is the model's own JSON, and may hold anything. */
function remoteSource(node: unknown): string | undefined {
  if (Array.isArray(node)) return node.map(remoteSource).find(Boolean);
  if (typeof node !== 'object' || node === null) return undefined;
  const { source, content } = node as { source?: { type?: unknown } | null; content?: unknown };
  if (source?.type === 'url' || source?.type === 'file') return `content given by ${source.type}`;
  return remoteSource(content) ?? remoteSource(source);
}

function readUsage(reading: Reading, figures: z.infer<typeof usage> | null | undefined): void {
  if (!figures) return;
  const known = reading.tokens;
  reading.tokens = {
    input: figures.input_tokens ?? known?.input ?? 0,
    cacheWrite: figures.cache_creation_input_tokens ?? known?.cacheWrite ?? 0,
    cacheWriteHour: figures.cache_creation?.ephemeral_1h_input_tokens ?? known?.cacheWriteHour,
    cacheRead: figures.cache_read_input_tokens ?? known?.cacheRead ?? 0,
    output: figures.output_tokens ?? known?.output ?? 0,
  };
}

function reply(
  { pieces, run, tool, tokens }: Line,
  { model, shellTool = 'Bash' }: Ask,
): { events: SseEvent[]; whole: object } {
  const id = randomUUID().replaceAll('-', '');
  const content: object[] = [];
  const blocks: SseEvent[] = [];
  const add = (whole: object, empty: object, deltas: object[]) => {
    const index = content.push(whole) - 1;
    blocks.push({ type: 'content_block_start', index, content_block: { ...whole, ...empty } });
    blocks.push(...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })));
    blocks.push({ type: 'content_block_stop', index });
  };
  if (pieces.length > 0) {
    const deltas = pieces.map((text) => ({ type: 'text_delta', text }));
    add({ type: 'text', text: pieces.join('') }, { text: '' }, deltas);
  }
  const manner = run?.background ? { run_in_background: true } : { timeout: 600_000 };
  const call = run ? { name: shellTool, input: { command: run.command, ...manner } } : tool;
  if (call) {
    const { name, input } = call;
    const delta = { type: 'input_json_delta', partial_json: JSON.stringify(input) };
    add({ type: 'tool_use', id: `toolu_${id}`, name, input }, { input: {} }, [delta]);
  }

  const stop = { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null };
  const usage = { input_tokens: tokens.input, output_tokens: tokens.output };
  const whole = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content, usage, ...stop };
  const opening = { ...whole, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } };
  return {
    whole,
    events: [
      { type: 'message_start', message: opening },
      ...blocks,
      { type: 'message_delta', delta: stop, usage },
      { type: 'message_stop' },
    ],
  };
}
