import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { DEFAULT_SPECS, type NamedFighter, parseFighters } from '../fighters/roster.ts';
import { Hosts } from '../gateway/hosts.ts';
import { readScript } from '../gateway/script.ts';
import { InputError } from '../input/error.ts';
import { isWithin } from '../input/paths.ts';
import { type Budget, FORMAT } from '../model/battle.ts';
import { newId } from '../record/store.ts';
import { assignmentFor, builtInNames, type Scenario } from '../scenario/scenario.ts';
import { fingerprint, fingerprintFighter, fingerprintScenario } from '../series/fingerprint.ts';
import { pairsOf } from '../series/schedule.ts';
import type { Series } from '../series/series.ts';
import { parseEnv, parseMount } from './grants.ts';
import { scriptFiles } from './models.ts';
import type { RunOptions } from './plan.ts';
import { checkMatch, scenarioOf } from './scenario-options.ts';

/** The schedule is held in memory. */
const MAX_BATTLES = 100_000;

export interface SeriesOptions extends RunOptions {
  out: string;
  rounds: number;
  retries: number;
  backoff: number;
  jobs?: number;
  fighterBudget?: Budget;
  untilDecided?: boolean;
  queue?: string;
}

export interface Entrant {
  fighter: NamedFighter;
  script?: string;
}

export interface SeriesPlan {
  folder: string;
  series: Series;
  scenarios: Map<string, Scenario>;
  entrants: Map<string, Entrant>;
}

/** Checks all that the user gave, but for the keys, which only the machine that plays needs. */
export function planSeries(names: string[], options: SeriesOptions): SeriesPlan {
  const folder = resolve(options.out);
  const scenarios = loadScenarios(names, options);
  const entrants = enter(options.fighter ?? DEFAULT_SPECS, options.script ?? []);
  const pairs = pairsOf(entrants.map(({ fighter }) => fighter));
  const battles = 2 * pairs.length * scenarios.length * options.rounds;
  if (battles > MAX_BATTLES)
    throw new InputError(`that is ${battles} battles, and a series has at most ${MAX_BATTLES}. Give fewer --rounds.`);
  for (const scenario of scenarios) {
    for (const [a, b] of pairs)
      for (const seats of [
        [a, b],
        [b, a],
      ])
        checkMatch(scenario, seats, options);
    checkScenario(scenario, options, folder);
  }
  const { fighterBudget, size, limit, approve, trace, mount, env } = options;
  const allowHost = options.allowHost && new Hosts(options.allowHost).allowed;
  const conditions = {
    '--fighter-budget': fighterBudget,
    '--size': size,
    '--limit': limit && Object.entries(limit).sort(),
    '--approve': approve,
    '--no-trace': trace === false || undefined,
    '--mount': mount?.toSorted(),
    '--allow-host': allowHost?.toSorted(),
    '--env': env?.toSorted(),
  };
  return {
    folder,
    scenarios: new Map(scenarios.map((scenario) => [scenario.name, scenario])),
    entrants: new Map(entrants.map((entrant) => [entrant.fighter.name, entrant])),
    series: {
      format: FORMAT,
      id: newId(new Date()),
      scenarios: scenarios.map((scenario) => ({ name: scenario.name, fingerprint: fingerprintScenario(scenario) })),
      fighters: entrants.map(({ fighter, script }) => {
        const { name, kind, version, model } = fighter;
        return { name, fingerprint: fingerprintOf(fighter, script), kind, version, model, scripted: Boolean(script) };
      }),
      conditions: Object.fromEntries(
        Object.entries(conditions).flatMap(([flag, value]) => (value ? [[flag, fingerprint(value)]] : [])),
      ),
      rounds: options.rounds,
      retries: options.retries,
      sequential: options.untilDecided ?? false,
    },
  };
}

export function fingerprintOf(fighter: NamedFighter, script: string | undefined): string {
  return fingerprintFighter(fighter, script === undefined ? undefined : readScript(script));
}

function loadScenarios(names: string[], options: RunOptions): Scenario[] {
  const env = Object.fromEntries((options.env ?? []).map(parseEnv));
  const scenarios = new Map<string, Scenario>();
  for (const scenario of names.flatMap(scenariosIn).map((name) => scenarioOf(name, options, env))) {
    const other = scenarios.get(scenario.name) ?? scenario;
    if (realpathSync(other.folder!) !== realpathSync(scenario.folder!))
      throw new InputError(`${other.folder} and ${scenario.folder} have the same name. Rename one of them.`);
    scenarios.set(scenario.name, other);
  }
  return [...scenarios.values()];
}

/** A folder of scenarios counts as all of them. */
function scenariosIn(name: string): string[] {
  const entriesOf = (path: string) => (existsSync(path) && statSync(path).isDirectory() ? readdirSync(path) : []);
  const isScenario = (path: string) => entriesOf(path).some((entry) => entry.toLowerCase() === 'instruction.md');
  if (builtInNames().includes(name) || isScenario(name)) return [name];
  const inside = entriesOf(name)
    .sort()
    .map((entry) => resolve(name, entry))
    .filter(isScenario);
  return inside.length > 0 ? inside : [name];
}

function checkScenario(scenario: Scenario, { mount = [] }: RunOptions, out: string): void {
  if (scenario.mode !== 'duel' && !assignmentFor(scenario, 0).verifier)
    throw new InputError(`${scenario.name} has no verifier, so nobody could win it. Add tests/test.sh, or --verify.`);
  if (isWithin(realpathSync(scenario.folder!), realPathOf(out)))
    throw new InputError(`--out is inside the scenario ${scenario.name}. Choose a folder outside it.`);
  for (const text of mount) {
    const { from } = parseMount(text, scenario);
    if (isWithin(from, realPathOf(out)) || isWithin(realPathOf(out), from))
      throw new InputError(`--mount ${text} would show fighters the records of earlier battles. Move --out elsewhere.`);
  }
}

/** Also of a path that does not exist yet. */
function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

function enter(specs: string[], scriptOptions: string[]): Entrant[] {
  if (specs.length < 2) throw new InputError('a series needs at least two fighters. Add one with -f.');
  const roster = parseFighters(specs);
  const scripts = scriptFiles(roster, scriptOptions);
  return roster.map((fighter) => ({ fighter, script: scripts.get(fighter.name) }));
}
