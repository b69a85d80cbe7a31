import * as z from 'zod';
import { WORKSPACE } from '../../model/arena.ts';
import type { ToolUse } from '../../model/tool-use.ts';

const WRITING_TOOL = /write|edit/i;
const PATCHED_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)/gm;

const text = z.string().nullish();
const payload = z.object({
  cwd: z.string().default(WORKSPACE),
  tool_name: z.string(),
  tool_input: z.object({ command: text, workdir: text, file_path: text, notebook_path: text, path: text, glob: text }),
});

/** What a PreToolUse hook says that a call will do. Undefined if that cannot be told. */
export function readToolUse(raw: unknown): ToolUse | undefined {
  const hook = payload.safeParse(raw).data;
  if (!hook) return undefined;
  const { command, workdir, ...named } = hook.tool_input;
  const cwd = workdir ?? hook.cwd;
  const paths = Object.values(named).flatMap((path) => path ?? []);
  // Codex takes a patch as a tool of its own, and also as a command with the patch in its text.
  const patched = [...(command ?? '').matchAll(PATCHED_FILE)].map(([, file]) => file!);
  return {
    cwd,
    script: hook.tool_name === 'apply_patch' ? undefined : (command ?? undefined),
    reads: paths,
    writes: [...patched, ...(WRITING_TOOL.test(hook.tool_name) ? paths : [])],
  };
}

/** An answer that says nothing leaves the call to the agent's own rules. One that allowed it would overrule them. */
export const NO_OBJECTION = '{}';

export function objection(decision: 'ask' | 'deny', reason: string): string {
  const output = { hookEventName: 'PreToolUse', permissionDecision: decision, permissionDecisionReason: reason };
  return JSON.stringify({ hookSpecificOutput: output });
}
