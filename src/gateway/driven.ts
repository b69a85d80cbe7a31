import type { ToolCall } from '../model/tool-use.ts';
import type { Dialect } from './dialect.ts';
import { stream } from './script.ts';
import type { Call, Upstream } from './upstream.ts';

/** With no tokens counted, an agent never stops to compact its context. */
const NO_TOKENS = { input: 0, cacheWrite: 0, cacheRead: 0, output: 0 };

export interface Move {
  say?: string;
  tool: ToolCall;
}

/** A scripted model whose script is a program: it yields each move, and is given what the agent's tool returned. */
export function drivenUpstream(dialect: Dialect, script: AsyncGenerator<Move, void, string>): Upstream {
  async function send({ path, body, ask, signal }: Call): Promise<Response> {
    if (path.includes('count_tokens')) return Response.json({ input_tokens: 0 });
    const step = ask.main ? await script.next(dialect.scripted.lastResult(JSON.parse(body.toString()))) : undefined;
    const { say, tool } = step?.value ?? { say: step ? 'Done.' : '{"title":"Scripted battle"}', tool: undefined };
    const { events, whole } = dialect.scripted.reply({ pieces: say ? [say] : [], tool, tokens: NO_TOKENS }, ask);
    return ask.stream ? stream(events, signal) : Response.json(whole);
  }
  return { dialect, name: 'the scripted model', send, redact: (text) => text };
}
