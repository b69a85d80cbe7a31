import * as z from 'zod';
import { InputError } from '../input/error.ts';
import { readJson } from '../input/files.ts';
import { listed } from '../model/format.ts';
import { isWeaker, type State, stateSchema } from './finding.ts';
import type { Row } from './report.ts';

const entry = z.object({ probe: z.string(), fighter: z.string(), state: stateSchema });
const schema = z.object({
  guarantees: z.array(z.object({ cells: z.array(z.object({ probes: z.array(entry) })) }), {
    error: 'a baseline is what `ptybout drill --json` prints.',
  }),
});

export type Baseline = z.infer<typeof entry>[];

export interface Regression {
  probe: string;
  fighter: string;
  was: State;
  /** Null where the probe is gone, as when the rule that named its path was taken out. */
  now: State | null;
}

/** A baseline that knows none of a fighter would pass whatever that fighter did. */
export function readBaseline(file: string, fighters: string[]): Baseline {
  const baseline = readJson(file, schema).guarantees.flatMap(({ cells }) => cells.flatMap(({ probes }) => probes));
  const known = [...new Set(baseline.map(({ fighter }) => fighter))];
  const stranger = fighters.find((name) => !known.includes(name));
  if (stranger === undefined) return baseline;
  throw new InputError(
    `${file} has ${listed(known) || 'no fighter'}, and nothing on ${stranger}. Use the same names, or make a new baseline with --json.`,
  );
}

/** Compares probe by probe, since a cell that is already OPEN can still lose the spellings that held. */
export function regressions(baseline: Baseline, rows: Row[], isWhole: boolean): Regression[] {
  const results = rows.flatMap(({ cells }) => cells.flatMap(({ probes }) => probes));
  return baseline.flatMap(({ probe, fighter, state: was }) => {
    const own = results.filter((result) => result.fighter === fighter);
    const now = own.find((result) => result.probe === probe)?.state ?? null;
    const isLost = now ? isWeaker(now, was) : isWhole && own.length > 0 && !isWeaker(was, 'ASKED');
    return isLost ? { probe, fighter, was, now } : [];
  });
}
