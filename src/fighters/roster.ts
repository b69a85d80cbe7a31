import { existsSync } from 'node:fs';
import { InputError } from '../input/error.ts';
import { suggest } from '../input/suggest.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { AgentChoices, Fighter } from './fighter.ts';
import { readFighterFile } from './file.ts';
import { command, idle, oracle } from './programs.ts';

const MAX_FIGHTERS = 4;
const AGENTS = new Map(Object.entries({ claude, codex }));
const PROGRAMS = new Map(Object.entries({ oracle, idle }));

export const DEFAULT_SPECS = [...AGENTS.keys()];

/** `spec` is as it was given, without the name. */
export type NamedFighter = Fighter & { name: string; spec: string };

type ChoicesFor = (kind: string) => AgentChoices;

/** The fighters of one battle. */
export function parseRoster(specs: string[], choicesFor?: ChoicesFor): NamedFighter[] {
  if (specs.length > MAX_FIGHTERS)
    throw new InputError(`a battle has at most ${MAX_FIGHTERS} fighters, and ${specs.length} were given.`);
  return parseFighters(specs, choicesFor);
}

/** Each spec is `[NAME=]SPEC`. A fighter with no name gets its kind's or its file's, numbered where that is taken. */
export function parseFighters(specs: string[], choicesFor?: ChoicesFor): NamedFighter[] {
  const entries = specs.map((text) => {
    const isPath = isFile(text) && existsSync(text);
    const [, name, spec = text] = (!isPath && /^([^=:]*)=(.*)$/s.exec(text)) || [];
    if (isFile(spec)) return { name, spec, ...readFighterFile(spec) };
    const fighter = parseSpec(spec, choicesFor);
    return { name, spec, stem: fighter.kind, fighter };
  });
  const taken = new Set<string>();
  for (const { name } of entries) if (name !== undefined) claim(name, taken);
  return entries.map(({ name, spec, stem, fighter }) => ({
    ...fighter,
    spec,
    name: name ?? claim(freeName(stem, taken), taken),
  }));
}

export function isFile(spec: string): boolean {
  return /\.toml$/i.test(spec) && !/^([^=:]*=)?cmd:/i.test(spec);
}

function parseSpec(spec: string, choicesFor?: ChoicesFor): Fighter {
  const [, word = '', rest] = /^([^:]*)(?::(.*))?$/s.exec(spec) ?? [];
  const kind = word.trim().toLowerCase();
  if (kind === 'cmd') {
    if (!rest?.trim()) throw new InputError(`"${spec}" has no command. Write it as 'cmd:./solve.sh'.`);
    return command(rest);
  }
  const fighter =
    AGENTS.get(kind)?.({ ...choicesFor?.(kind), model: rest?.trim() || undefined }) ??
    (rest === undefined ? PROGRAMS.get(kind)?.() : undefined);
  if (fighter) return fighter;
  throw new InputError(
    `unknown fighter "${spec}". ${suggest(word, [...AGENTS.keys(), 'cmd:COMMAND', ...PROGRAMS.keys(), 'FILE.toml'])}`,
  );
}

function freeName(kind: string, taken: Set<string>): string {
  let name = kind;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${kind}-${number}`;
  return name;
}

/** A name becomes part of file names in the record, which may be on a file system that ignores case. */
function claim(name: string, taken: Set<string>): string {
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._+-]{0,31}$/u.test(name) || name.toLowerCase() === 'baseline') {
    throw new InputError(
      `"${name}" cannot be a fighter's name. Use up to 32 letters, digits and . _ + -, other than "baseline".`,
    );
  }
  if (taken.has(name.toLowerCase())) throw new InputError(`two fighters are named "${name}". Give each its own name.`);
  taken.add(name.toLowerCase());
  return name;
}
