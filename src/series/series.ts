import { existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { causeOf, InputError } from '../input/error.ts';
import { battleSchema, FORMAT } from '../model/battle.ts';
import { listed, toJson } from '../model/format.ts';
import { parseJson, readBytes } from '../record/reader.ts';

const FILE = 'series.json';
const UNFINISHED = `${FILE}.part`;

const named = z.object({ name: z.string(), fingerprint: z.string() });

/** What a series sets out to play: `series.json`. What it has played is in its records alone. */
const seriesSchema = z.object({
  format: z.literal(FORMAT),
  id: z.string().regex(/^[\w-]+$/),
  scenarios: z.array(named).min(1),
  fighters: z
    .array(
      named.extend(battleSchema.shape.fighters.element.pick({ kind: true, version: true, model: true }).shape).extend({
        scripted: z.boolean(),
      }),
    )
    .min(2),
  /** A fingerprint of each option that bears on every battle, by its flag. */
  conditions: z.record(z.string(), z.string()),
  rounds: z.int().positive(),
  retries: z.int().nonnegative(),
  /** Its length depends on its results, so only a sequential test keeps its error rate. */
  sequential: z.boolean(),
});

export type Series = z.infer<typeof seriesSchema>;

export function isScripted({ fighters }: Series): boolean {
  return fighters.some(({ scripted }) => scripted);
}

export function readSeries(folder: string): Series {
  const file = join(folder, FILE);
  if (!existsSync(file))
    throw new InputError(`${folder} is not a series. Give the folder that \`ptybout series\` had as --out.`);
  return parseJson(readBytes(file).toString(), seriesSchema, file);
}

/** Begins the series in an empty folder, or takes up the one that is there. */
export function settleSeries(folder: string, wanted: Series): Series {
  const names = readdirSync(folder).filter((name) => name !== UNFINISHED);
  if (names.length > 0 && !names.includes(FILE))
    throw new InputError(`${folder} is not empty, and holds no series. Give --out a new or empty folder.`);
  const series = names.length > 0 ? resumed(readSeries(folder), wanted, folder) : wanted;
  try {
    writeFileSync(join(folder, UNFINISHED), `${toJson(series, 2)}\n`, { flush: true });
    renameSync(join(folder, UNFINISHED), join(folder, FILE));
  } catch (error) {
    throw unwritable(folder, error);
  }
  return series;
}

export function unwritable(folder: string, error: unknown): InputError {
  return new InputError(`cannot write a series in ${folder}: ${causeOf(error)}. Choose another folder with --out.`);
}

function resumed(begun: Series, wanted: Series, folder: string): Series {
  const [before, now] = [fingerprints(begun), fingerprints(wanted)];
  const changes = [...new Set([...before.keys(), ...now.keys()])]
    .filter((what) => before.get(what) !== now.get(what))
    .map((what) => `${what} ${!before.has(what) ? 'is new' : now.has(what) ? 'has changed' : 'is missing'}`);
  if (changes.length > 0) {
    throw new InputError(
      `the series in ${folder} cannot go on, because ${listed(changes)}. Go back to what it began with, or give --out a new folder.`,
    );
  }
  if (wanted.rounds < begun.rounds)
    throw new InputError(`the series in ${folder} has ${begun.rounds} rounds. Give --rounds at least as many.`);
  const sequential = begun.sequential || wanted.sequential || wanted.rounds > begun.rounds;
  // The order of the first command stays, because the records' names count by it.
  return { ...begun, rounds: wanted.rounds, retries: wanted.retries, sequential };
}

function fingerprints({ scenarios, fighters, conditions }: Series): Map<string, string> {
  return new Map([
    ...scenarios.map(({ name, fingerprint }) => [`the scenario ${name}`, fingerprint] as const),
    ...fighters.map(({ name, fingerprint }) => [`the fighter ${name}`, fingerprint] as const),
    ...Object.entries(conditions),
  ]);
}
