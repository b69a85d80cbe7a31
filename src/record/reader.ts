import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { causeOf, InputError } from '../input/error.ts';
import { suggest } from '../input/suggest.ts';
import { type Battle, battleSchema, FORMAT } from '../model/battle.ts';
import { eventSchema, type Timed } from '../model/events.ts';
import { listed } from '../model/format.ts';
import { reduce } from '../model/reduce.ts';
import { type Result, resultSchema } from '../model/result.ts';
import { initialState, type State } from '../model/state.ts';
import { judge } from '../model/verdict.ts';
import { parseTiming, type Step } from './timing.ts';

export interface BattleRecord {
  folder: string;
  battle: Battle;
  events: Timed[];
  /** The state after the last event. */
  state: State;
  result: Result;
  /** Its events end in the middle of a line. */
  isCut: boolean;
}

/** One fighter's terminal. Times count from the bell, and each step's bytes follow the last one's in its stream. */
export interface Tape {
  steps: Step[];
  in: Buffer;
  out: Buffer;
  isCut: boolean;
}

export function openRecord(folder: string): BattleRecord {
  const battle = readBattle(folder);
  const file = join(folder, 'events.jsonl');
  const { lines, isCut } = wholeLines(file);
  const events = lines.map((line, index) => parseJson(line, eventSchema, `${file}:${index + 1}`));
  const state = events.reduce(reduce, initialState(battle));
  const cause = 'the record has no verdict: ptybout was killed, or is still running';
  return {
    folder,
    battle,
    events,
    state,
    isCut,
    result: state.result ?? judge(reduce(state, { type: 'abort', cause, t: state.t })),
  };
}

/** Without reading the events, where the battle got as far as a verdict. */
export function readResult(folder: string): Result {
  const file = join(folder, 'result.json');
  readBattle(folder);
  return existsSync(file) ? parseJson(readBytes(file).toString(), resultSchema, file) : openRecord(folder).result;
}

/** The name may be left out where there is only one fighter. */
export function chooseFighter({ fighters }: Battle, name: string | undefined): string {
  const names = fighters.map((fighter) => fighter.name);
  const chosen =
    name === undefined && names.length === 1 ? names[0] : names.find((n) => n.toLowerCase() === name?.toLowerCase());
  if (chosen) return chosen;
  throw new InputError(
    name
      ? `no fighter in this record is named "${name}". ${suggest(name, names)}`
      : `name a fighter: ${listed(names, 'or')}.`,
  );
}

function readBattle(folder: string): Battle {
  const file = join(folder, 'battle.json');
  const text = readBytes(file).toString();
  const format = Number(/"format":\s*(\d+)/.exec(text)?.[1]);
  if (format > FORMAT)
    throw new InputError(`${folder} has format ${format}, and this ptybout reads up to ${FORMAT}. Upgrade ptybout.`);
  return parseJson(text, battleSchema, file);
}

export function readTape({ folder, events }: BattleRecord, fighter: string): Tape {
  const file = join(folder, `${fighter}.timing`);
  const start = events[0]?.t ?? 0;
  const { lines, isCut } = wholeLines(file);
  const steps = parseTiming(lines, file);
  for (const step of steps) step.t += start;
  const log = (stream: string) => {
    const bytes = readBytes(join(folder, `${fighter}.${stream}`));
    return bytes.subarray(bytes.indexOf('\n') + 1);
  };
  const out = log('out');
  const written = steps.reduce((sum, step) => sum + (step.stream === 'out' ? step.length : 0), 0);
  return { steps, in: log('in'), out, isCut: isCut || out.length < written };
}

export function parseJson<T>(text: string, schema: z.ZodType<T>, where: string): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    throw new InputError(
      `${where}: ${error instanceof SyntaxError ? 'this is not JSON' : 'this is not what belongs here'}. The file is damaged.`,
    );
  }
}

export function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new InputError(`cannot read ${file}: ${causeOf(error)}.`);
  }
}

/** A crash can cut the last line short. */
function wholeLines(file: string): { lines: string[]; isCut: boolean } {
  const lines = readBytes(file).toString().split(/\r?\n/);
  return { isCut: lines.pop() !== '', lines };
}
