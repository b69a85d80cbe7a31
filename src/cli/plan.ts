import { resolve } from 'node:path';
import type { Plan, PlannedFighter } from '../battle/plan.ts';
import { DEFAULT_SPECS, type NamedFighter, parseRoster } from '../fighters/roster.ts';
import { DIALECTS } from '../gateway/dialects/index.ts';
import { readScript, scriptedUpstream } from '../gateway/script.ts';
import { vendorUpstream } from '../gateway/upstream.ts';
import { InputError } from '../input/error.ts';
import { readText } from '../input/files.ts';
import { suggest } from '../input/suggest.ts';
import type { Mode, Size } from '../model/battle.ts';
import { plural } from '../model/format.ts';
import { defaultFolder, newId } from '../record/store.ts';
import { assertVacant } from '../record/folder.ts';
import { assignmentFor, BLANK_SCENARIO, loadScenario, type Scenario } from '../scenario/scenario.ts';
import { parseEnv, parseMount } from './grants.ts';

const DEFAULT_MEMORY = 8 * 2 ** 30;

export interface RunOptions {
  fighter?: string[];
  script?: string[];
  prompt?: string;
  promptFile?: string;
  verify?: string;
  mode?: Mode;
  time?: number;
  size?: Size;
  mount?: string[];
  env?: string[];
  memory?: number;
  trace?: boolean;
  out?: string;
  json?: boolean;
  plain?: boolean;
}

/** Checks all that the user gave, before anything is installed, started or written. */
export function planBattle(name: string | undefined, options: RunOptions): Plan {
  const scenario = scenarioOf(name, options);
  const roster = parseRoster(options.fighter ?? DEFAULT_SPECS);
  checkMatch(scenario, roster, options);
  const started = new Date();
  const id = newId(started);
  const folder = resolve(options.out ?? defaultFolder(id));
  assertVacant(folder);
  return {
    id,
    started,
    folder,
    scenario,
    size: options.size,
    mounts: (options.mount ?? []).map((text) => parseMount(text, scenario)),
    env: Object.fromEntries((options.env ?? []).map(parseEnv)),
    fighters: connect(roster, options.script ?? []),
    traced: options.trace ?? true,
    memoryLimit: options.memory ?? DEFAULT_MEMORY,
    watched: !options.json && !options.plain && hasTerminal(),
  };
}

function hasTerminal(): boolean {
  return Boolean(process.stdout.isTTY && process.stdin.isTTY) && process.env.TERM !== 'dumb';
}

function scenarioOf(name: string | undefined, options: RunOptions): Scenario {
  const base = name === undefined ? BLANK_SCENARIO : loadScenario(name);
  if (options.verify?.trim() === '') throw new InputError('--verify is empty. Give it a command, such as "npm test".');
  const mode = options.mode ?? base.mode;
  const verifier = options.verify === undefined ? base.verifier : { command: options.verify };
  return {
    ...base,
    mode,
    task: options.prompt ?? (options.promptFile === undefined ? base.task : readText(options.promptFile)),
    verifier: mode === 'duel' ? null : verifier,
    timeLimit: options.time ?? base.timeLimit,
  };
}

/** Whether these fighters can play this scenario. */
function checkMatch(scenario: Scenario, roster: NamedFighter[], options: RunOptions): void {
  const { mode, name, seats } = scenario;
  const refuseIf = (isWrong: unknown, message: string) => {
    if (isWrong) throw new InputError(message);
  };
  const lacksSolution = roster.some(({ kind }, seat) => kind === 'oracle' && !assignmentFor(scenario, seat).solution);
  refuseIf(mode === 'duel' && roster.length < 2, 'a duel needs at least two fighters. Add one with -f.');
  refuseIf(
    mode === 'duel' && options.verify,
    'a duel is won by the last one standing, and has no verifier. Leave out --verify.',
  );
  refuseIf(
    mode !== 'race' && options.trace === false,
    `--mode ${mode} needs the trace to tell who did what. Leave out --no-trace.`,
  );
  refuseIf(seats[0] && mode !== 'shared', `${name} gives each seat its own task, which only --mode shared allows.`);
  refuseIf(seats[0] && options.verify, `${name} gives each seat its own verifier. Leave out --verify.`);
  refuseIf(
    seats[0] && seats.length !== roster.length,
    `${name} has ${plural(seats.length, 'seat')}. Give it as many fighters.`,
  );
  refuseIf(lacksSolution, `oracle runs the scenario's solution/solve.sh, and ${name} has none.`);
}

/** Gives each agent its model: the script that names it, or else its vendor's. */
function connect(roster: NamedFighter[], scriptOptions: string[]): PlannedFighter[] {
  const agents = roster.filter(({ agent }) => agent).map(({ name }) => name);
  const scripts = new Map(
    scriptOptions.map((text) => {
      const [, name = '', file] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
      if (!file) throw new InputError(`--script ${text}: write it as NAME=FILE, where NAME is the agent's.`);
      if (agents.includes(name)) return [name, readScript(file)];
      throw new InputError(
        `--script ${text}: no agent in this battle is named "${name}". ${agents[0] ? suggest(name, agents) : ''}`,
      );
    }),
  );
  return roster.map((fighter) => {
    const script = scripts.get(fighter.name);
    const dialect = fighter.agent && DIALECTS[fighter.agent.api];
    const upstream = dialect && (script ? scriptedUpstream(dialect, script) : vendorUpstream(dialect, fighter.name));
    return { ...fighter, upstream, scripted: script !== undefined };
  });
}
