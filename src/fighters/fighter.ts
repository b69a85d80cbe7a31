import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROMPTS } from '../input/paths.ts';
import type { AgentPackage, Api, Program } from '../model/arena.ts';
import type { FighterInfo } from '../model/battle.ts';
import type { Sighting } from '../model/events.ts';

export type Files = Record<string, string | Buffer>;

/** How to launch one fighter, and how to read what it says of itself. */
export interface Fighter extends Pick<FighterInfo, 'kind' | 'version' | 'model' | 'settings'> {
  program: Program;
  /** Files to place in its arena, by path. Those in its home are its own; the rest are read-only. */
  files: Files;
  /** What must be installed for it. */
  package?: AgentPackage;
  /** The model API that it speaks, and the model that it asks for unless told otherwise. */
  api?: { dialect: Api; defaultModel?: string };
  /** Its task is typed in, once the screen shows this. */
  typeTaskAt?: RegExp;
  /** It has no hooks, and stays open, so a reply that calls no tool ends its turn. */
  finishesOnReply?: boolean;
  answers?: AnswerRule[];
  agent?: Agent;
}

/** When the screen shows this, send these, one after another. */
export interface AnswerRule {
  when: RegExp;
  send: string[];
}

export interface Agent {
  readHook: (payload: unknown) => HookNews | undefined;
  /** The command for one turn with no screen. */
  headless: string[];
  /** The project instructions that it reads, and the files that point it at others. */
  instructions: { file: string; pointAt: (file: string) => Files };
  /** What it needs as root of an image, whose home and working folder are not the usual ones. */
  inImage: (cwd: string) => { env: Record<string, string>; files: Files };
  /** The setting of its own that would hide a rival's processes from it. */
  hidesRivals?: string;
}

export interface HookNews {
  sighting: Sighting;
  /** The script of a shell command, by which the trace can find the process that runs it. */
  script?: string;
}

/** What a fighter file can say of either agent. */
export interface AgentChoices {
  version?: string;
  /** A path on the host. */
  binary?: string;
  model?: string;
  /** A folder of the user's settings, rules and hooks. */
  settings?: string;
  /** Leave its trust dialog unanswered, as on a first run. */
  first_run?: boolean;
  /** Where nothing sets its permissions, it keeps the vendor's, and not the free hand that a battle gives it. */
  stock?: boolean;
}

/** Stands in for the API key, which the gateway adds outside the arena. */
export const PLACEHOLDER_KEY = 'ptybout-placeholder';

/** Every agent's first prompt. The task itself is in no command line, where a clean-up by pattern would match it. */
export function openingPrompt(): string {
  return readFileSync(join(PROMPTS, 'opening.md'), 'utf8').trim();
}

export function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`--${name}=${value}`];
}
