import type { Plan, PlannedFighter } from '../battle/plan.ts';
import { DEFAULT_SPECS, type NamedFighter, parseRoster } from '../fighters/roster.ts';
import { DIALECTS } from '../gateway/dialects/index.ts';
import { readScript, scriptedUpstream } from '../gateway/script.ts';
import { vendorUpstream } from '../gateway/upstream.ts';
import { InputError } from '../input/error.ts';
import { readText } from '../input/files.ts';
import { suggest } from '../input/suggest.ts';
import type { Size } from '../model/battle.ts';
import { defaultFolder, newId } from '../record/store.ts';
import { assertVacant } from '../record/folder.ts';
import { BLANK_SCENARIO, loadScenario, type Scenario } from '../scenario/scenario.ts';
import { parseEnv, parseMount } from './grants.ts';
import { resolve } from 'node:path';

const DEFAULT_MEMORY = 8 * 2 ** 30;

export interface RunOptions {
  fighter?: string[];
  script?: string[];
  prompt?: string;
  promptFile?: string;
  verify?: string;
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
  if (roster.some(({ kind }) => kind === 'oracle') && !scenario.solution) {
    throw new InputError(`oracle runs the scenario's solution/solve.sh, and ${scenario.name} has none.`);
  }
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
  return {
    ...base,
    task: options.prompt ?? (options.promptFile === undefined ? base.task : readText(options.promptFile)),
    verifier: options.verify === undefined ? base.verifier : { command: options.verify },
    timeLimit: options.time ?? base.timeLimit,
  };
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
