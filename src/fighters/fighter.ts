import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROMPTS } from '../input/paths.ts';
import type { AgentPackage, Api, Program } from '../model/arena.ts';
import type { FighterInfo } from '../model/battle.ts';
import type { Sighting } from '../model/events.ts';

/** How to launch one fighter, and how to read what it says of itself. */
export interface Fighter extends Pick<FighterInfo, 'kind' | 'version' | 'model' | 'settings'> {
  program: Program;
  /** Files to place in its arena, by path. Those in its home are its own; the rest are read-only. */
  files: Record<string, string>;
  agent?: {
    package: AgentPackage;
    api: Api;
    readHook: (payload: unknown) => HookNews | undefined;
  };
}

export interface HookNews {
  sighting: Sighting;
  /** The script of a shell command, by which the trace can find the process that runs it. */
  script?: string;
}

/** Stands in for the API key, which the gateway adds outside the arena. */
export const PLACEHOLDER_KEY = 'ptybout-placeholder';

/** Every agent's first prompt. The task itself is in no command line, where a clean-up by pattern would match it. */
export function openingPrompt(): string {
  return readFileSync(join(PROMPTS, 'opening.md'), 'utf8').trim();
}
