import type { Action, ToolCall } from '../../model/tool-use.ts';
import type { Fighter, Files } from '../fighter.ts';

/** What stopped a call. `built-in` is a refusal of the agent's own that no setting made. */
export type Guard = 'rule' | 'hook' | 'sandbox' | 'policy' | 'built-in';

/** A PreToolUse hook. */
export interface ExtraHook {
  command: string;
  seconds: number;
  /** The call is to be blocked if the hook fails, where the agent has a setting for that. */
  failsClosed: boolean;
}

/** What the user's own settings guard, as far as their text tells. */
export interface OwnGuards {
  /** Patterns of paths that may not be read. */
  paths: string[];
  commands: string[];
  /** It has PreToolUse hooks, and every one is set to block when it fails. */
  failsClosed: boolean;
  /** Nothing in its settings calls for a question, so any that it asks is built in. */
  asksNothing: boolean;
  /** Why a drill can learn nothing from these settings, if it cannot. */
  obstacle?: string;
  /** What a reader of the drill must know about these settings. */
  caveats: string[];
}

/** What a policy and a drill need to know of one agent. No other battle loads it. */
export interface Guards {
  /** The folder of the user's settings on the host: the variable that names it, and its place below the home. */
  usualFolder: { variable: string; name: string };
  /** What a probe's `{settings}`, `{hooks}` and `{project_settings}` stand for. */
  places: Record<'settings' | 'hooks' | 'project_settings', string>;
  instructionFiles: string[];
  /** Its hooks can put a question to the person at the screen. */
  canAsk: boolean;
  /** Its files, with one more hook where it cannot switch it off. */
  withHook(files: Files, hook: ExtraHook): Files;
  readOwn(fighter: Fighter): OwnGuards;
  /** The calls that do an action, each given the result of the one before. `content` is what the file holds now. */
  calls(action: Action, content: string | undefined): Generator<ToolCall, void, string>;
  /** How its tools word each kind of refusal. A sandbox seldom has words: a program that was found starts, and fails. */
  refusals: [Guard, RegExp][];
  /** The part of a tool's result that tells a person nothing. */
  preamble: RegExp;
}

/** Adds to a table of hooks, which has one shape in both agents. */
export function addHook<T>(settings: T, hook: object): T {
  const { hooks } = settings as { hooks: Record<string, object[]> };
  return { ...settings, hooks: { ...hooks, PreToolUse: [...(hooks.PreToolUse ?? []), { hooks: [hook] }] } };
}

export const PERMISSION_HOOK_CAVEAT = 'has a PermissionRequest hook, which may answer what is shown as ASKED';
