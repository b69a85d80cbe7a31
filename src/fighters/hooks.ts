import * as z from 'zod';
import { GATEWAY_HOST, GATEWAY_PORT, TOOLS, WORKSPACE } from '../model/arena.ts';
import type { HookNews } from './fighter.ts';

const MAX_TEXT = 500;

export const COMMAND_HOOK = { type: 'command', command: `${TOOLS}/hook ${GATEWAY_HOST}/${GATEWAY_PORT}`, timeout: 5 };

const text = z.string().optional().catch(undefined);
const payload = z.object({
  hook_event_name: z.string(),
  transcript_path: z.string().nullish(),
  tool_name: z.string().default(''),
  tool_use_id: z.string().max(200).default(''),
  tool_input: z.object({ command: text, file_path: text, pattern: text, description: text }).catch({}),
  tool_calls: z.array(z.object({ tool_use_id: z.string() })).optional(),
  background_tasks: z.array(z.unknown()).default([]),
});

type Payload = z.infer<typeof payload>;

/** Both agents send hooks of the same shape. They differ in whether the end of a shell command tells how it went. */
export function readHook(raw: unknown, tellsExit: boolean): HookNews | undefined {
  const hook = payload.safeParse(raw).data;
  // The thread that Codex starts to make up a title has no transcript.
  if (!hook || hook.transcript_path === null) return undefined;
  const id = hook.tool_use_id;
  const isShell = hook.tool_name === 'Bash';
  switch (hook.hook_event_name) {
    case 'PreToolUse':
      return {
        sighting: { type: 'command', id, text: describe(hook).slice(0, MAX_TEXT) },
        script: isShell && !tellsExit ? hook.tool_input.command : undefined,
      };
    case 'PermissionRequest':
      return { sighting: { type: 'ask', text: describe(hook).slice(0, MAX_TEXT) } };
    case 'PostToolUse':
      return { sighting: { type: 'command-end', id, ok: tellsExit || !isShell ? true : null } };
    case 'PostToolUseFailure':
      return { sighting: { type: 'command-end', id, ok: false } };
    case 'PreCompact':
      return { sighting: { type: 'compaction' } };
    case 'Stop':
      return { sighting: { type: 'turn-end', background: hook.background_tasks.length } };
    case 'StopFailure':
      return { sighting: { type: 'report', state: 'error' } };
    default:
      return undefined;
  }
}

/** The answer to a PermissionRequest hook. It takes the prompt's place, so no key is sent to a dialog. */
export function permissionAnswer(allow: boolean): object {
  const decision = allow ? { behavior: 'allow' } : { behavior: 'deny', message: 'This is not allowed in this battle.' };
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}

function describe({ tool_name: tool, tool_input: input }: Payload): string {
  if (tool === 'Bash') return (input.command ?? '').replace(/ ?\\\n\s*/g, ' ');
  const patched = [...(input.command ?? '').matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.*)$/gm)].map(
    ([, file]) => file,
  );
  const line =
    patched.length > 0
      ? `edit ${patched.join(' ')}`
      : `${tool.toLowerCase()} ${input.file_path ?? input.pattern ?? input.description ?? ''}`;
  return line.replaceAll(` ${WORKSPACE}/`, ' ').trim();
}
