import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { causeOf, InputError } from '../../input/error.ts';
import { battleSchema } from '../../model/battle.ts';
import { DEFAULT_LIMITS } from '../../model/limits.ts';
import { fileName, pack, type Parcel, parcelSchema, unpack } from './parcel.ts';

// Anyone who can write to the queue can write an order. It holds contents and never a path, and this file is what
// keeps it from naming one of the worker's.

const SCENARIO_PARTS = /^((instruction\.md|task\.toml)$|(workspace|tests|solution|seats)($|\/))/i;
/** The starting files are copied with their links as links. The host reads through a link anywhere else. */
const MAY_BE_LINK = /^workspace\//i;
/** A fighter file's keys that name no path. An allow list, so that a new key stays out until it is known to be safe. */
const PORTABLE_KEYS = [
  ...['name', 'model', 'env', 'answer'],
  ...['agent', 'version', 'first_run', 'effort', 'permission_mode', 'sandbox', 'approval'],
  ...['command', 'package', 'api', 'task', 'ready', 'finish', 'home'],
];

const word = z.string().regex(/^[^\0]*$/);
const side = z.int().min(1).max(1000);

const fighterSchema = z.strictObject({
  name: z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._+-]*$/u),
  source: z.union([
    z.strictObject({ spec: word.refine((spec) => /^cmd:/i.test(spec) || !/\.toml$/i.test(spec), 'it names a file') }),
    z.strictObject({
      toml: z.string().superRefine((toml, context) => {
        const problem = whyNotPortable(toml);
        if (problem) context.addIssue(problem);
      }),
    }),
  ]),
  script: z.string().optional(),
});

/** All that a worker needs for one battle, but for its keys. */
const orderSchema = z.strictObject({
  ptybout: z.string(),
  scenario: z.strictObject({
    name: fileName,
    files: parcelSchema.refine(
      (parcel) => parcel.every(({ is, path }) => (is === 'link' ? MAY_BE_LINK : SCENARIO_PARTS).test(path)),
      'it holds a link or a file that a scenario may not',
    ),
  }),
  fighters: z.array(fighterSchema).length(2),
  options: z
    .strictObject({
      verify: word,
      mode: battleSchema.shape.mode,
      time: z.number().positive(),
      size: z.strictObject({ cols: side, rows: side }),
      limit: z.partialRecord(z.enum(Object.keys(DEFAULT_LIMITS)), z.number().positive()),
      approve: z.enum(['ask', 'yes', 'no']),
      trace: z.boolean(),
      budget: battleSchema.shape.budget.unwrap(),
      allowHost: z.array(word),
    })
    .partial(),
});

export type Order = z.infer<typeof orderSchema>;

/** A refusal is the worker's own: it would refuse every battle like this one. */
export const replySchema = z.union([
  z.strictObject({
    record: parcelSchema.refine((parcel) => parcel.every(({ is, path }) => is === 'file' && !path.includes('/'))),
  }),
  z.strictObject({ refusal: z.string() }),
]);

export type Reply = z.infer<typeof replySchema>;

/** Only the parts of a scenario travel, and not what else lies in its folder. */
export function packScenario(folder: string): Parcel {
  try {
    const parts = readdirSync(folder).filter((name) => SCENARIO_PARTS.test(name));
    return pack(folder, parts, (path) => MAY_BE_LINK.test(path));
  } catch (error) {
    throw new InputError(`cannot send ${folder} to a worker: ${causeOf(error)}.`);
  }
}

export function whyNotPortable(toml: string): string | undefined {
  // The reader of fighter files takes it for a new line, and so could find keys that are not seen here.
  if (toml.includes('\r')) return 'it holds a carriage return';
  try {
    const keys = parseToml(toml);
    const key = Object.keys(keys).find((name) => !PORTABLE_KEYS.includes(name));
    if (key !== undefined) return `\`${key}\` could name a path, and a job may read none of a worker's files`;
    return holdsNul(keys) ? 'it holds a NUL character' : undefined;
  } catch {
    return 'it is not valid TOML';
  }
}

/** An arena gets its variables as bubblewrap's arguments with NUL between them, so one in a value could add a mount. */
export function holdsNul(value: unknown): boolean {
  if (typeof value === 'string') return value.includes('\0');
  return typeof value === 'object' && value !== null && Object.entries(value).flat().some(holdsNul);
}

export function parseOrder(data: unknown): Order {
  const { data: order, error } = orderSchema.safeParse(data);
  if (order) return order;
  const { path, message } = error.issues[0]!;
  throw new InputError(`this is not a job that a worker may run: ${path.join('.')}: ${message}.`);
}

/** Writes out the order's files in an empty folder, and gives the arguments of `run` for them. */
export function layOut({ scenario, fighters, options }: Order, folder: string) {
  const write = (name: string, text: string) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  mkdirSync(join(folder, 'scenario'));
  const scenarioFolder = join(folder, 'scenario', scenario.name);
  unpack(scenario.files, scenarioFolder);
  return {
    scenario: scenarioFolder,
    options: {
      ...options,
      fighter: fighters.map(
        ({ name, source }, seat) => `${name}=${'spec' in source ? source.spec : write(`${seat}.toml`, source.toml)}`,
      ),
      script: fighters.flatMap(({ name, script }, seat) => (script ? `${name}=${write(`${seat}.json`, script)}` : [])),
    },
  };
}
