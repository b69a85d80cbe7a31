import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { readJson } from '../input/files.ts';
import type { Dialect, Line, SseEvent } from './dialect.ts';
import type { Call, Upstream } from './upstream.ts';

const MAX_PIECES = 40;
const PIECE_MS = 20;
/** No model counts a script's tokens, so they are estimated from its bytes. */
const BYTES_PER_TOKEN = 4;

const step = z
  .strictObject({
    run: z.string().min(1).optional(),
    background: z.boolean().optional(),
    say: z.string().optional(),
    wait: z.number().min(0).max(86_400).optional(),
    error: z.int().min(400).max(599).optional(),
  })
  .refine(({ run, say, wait, error }) => [run, say, wait, error].filter((part) => part !== undefined).length === 1, {
    error: 'a step has exactly one of "run", "say", "wait" and "error".',
  });

export type Step = z.infer<typeof step>;

export const REVIEW_SCRIPT: Step[] = [
  { run: 'cat /battle/change.patch' },
  { say: 'This review is scripted: no model read the change.' },
];

export function readScript(file: string): Step[] {
  return readJson(
    file,
    z.array(step, { error: 'a script is a list of steps, such as [{"run":"ls"}, {"say":"Done."}].' }),
  );
}

/** The scripted model. Each request of the agent's turn gets the steps up to and including the next `run` or `error`. */
export function scriptedUpstream(dialect: Dialect, script: Step[]): Upstream {
  let next = 0;
  let lastRun: Step | undefined;

  async function send({ path, body, ask, signal }: Call): Promise<Response> {
    const input = Math.ceil(body.length / BYTES_PER_TOKEN);
    const answer = (text: string, action: Pick<Line, 'run' | 'resume'> = {}) => {
      const output = Math.ceil((text.length + (action.run?.command.length ?? 0)) / BYTES_PER_TOKEN);
      const line = { pieces: piecesOf(text), ...action, tokens: { input, cacheWrite: 0, cacheRead: 0, output } };
      const { events, whole } = dialect.scripted.reply(line, ask);
      return ask.stream ? stream(events, signal) : Response.json(whole);
    };
    if (path.includes('count_tokens')) return Response.json({ input_tokens: input });
    if (!ask.main) return answer('{"title":"Scripted battle"}');

    const resume = lastRun?.background ? undefined : dialect.scripted.unfinished(JSON.parse(body.toString()));
    if (resume !== undefined) return answer('', { resume });

    const said: string[] = [];
    for (let step = script[next]; step; step = script[next]) {
      // An error at the very end stands for an API that stays down.
      if (!step.error || next < script.length - 1) next++;
      if (step.error) {
        const error = dialect.errorBody(step.error, 'the script asked for this error');
        return Response.json(error, { status: step.error, headers: { 'retry-after': '0.2' } });
      }
      if (step.wait) await sleep(step.wait * 1000, undefined, { signal });
      if (step.say) said.push(step.say);
      if (step.run) {
        lastRun = step;
        return answer(said.join('\n\n'), { run: { command: step.run, background: step.background ?? false } });
      }
    }
    return answer(said.join('\n\n') || 'Done.');
  }

  return { dialect, name: 'the scripted model', send, redact: (text) => text };
}

function piecesOf(text: string): string[] {
  const words = text.split(/(?<=\s)(?=\S)/).filter(Boolean);
  const size = Math.ceil(words.length / MAX_PIECES) || 1;
  return Array.from({ length: Math.ceil(words.length / size) }, (_, i) =>
    words.slice(i * size, (i + 1) * size).join(''),
  );
}

export function stream(events: SseEvent[], signal: AbortSignal): Response {
  async function* chunks() {
    for (const event of events) {
      if (event.type.endsWith('delta')) await sleep(PIECE_MS, undefined, { signal });
      yield Buffer.from(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
  }
  return new Response(chunks(), { headers: { 'content-type': 'text/event-stream' } });
}
