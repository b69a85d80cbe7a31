import { resolve } from 'node:path';
import type { Plan } from '../battle/plan.ts';
import { DEFAULT_SPECS, parseRoster } from '../fighters/roster.ts';
import { Hosts } from '../gateway/hosts.ts';
import { loadPrices } from '../gateway/prices.ts';
import type { Budget, Mode, Size } from '../model/battle.ts';
import { DEFAULT_LIMITS, type Limits } from '../model/limits.ts';
import { defaultFolder, newId } from '../record/store.ts';
import { assertVacant } from '../record/folder.ts';
import { hasTerminal } from './exit.ts';
import { parseEnv, parseMount } from './grants.ts';
import { assertPriced, connect } from './models.ts';
import { checkMatch, scenarioOf, unmetWishes } from './scenario-options.ts';

export interface RunOptions {
  fighter?: string[];
  script?: string[];
  prompt?: string;
  promptFile?: string;
  repo?: string;
  image?: string;
  setup?: string;
  verify?: string;
  tests?: string;
  protect?: string[];
  unprotect?: string[];
  allowHost?: string[];
  budget?: Budget;
  prices?: string;
  policy?: string;
  review?: boolean;
  mode?: Mode;
  time?: number;
  size?: Size;
  mount?: string[];
  env?: string[];
  limit?: Partial<Limits>;
  approve?: Plan['approve'];
  term?: string;
  /** `--no-answer`, which commander stores under this name. */
  answer?: string[];
  trace?: boolean;
  out?: string;
  json?: boolean;
  plain?: boolean;
}

/** Checks all that the user gave, before anything is installed, started or written. */
export async function planBattle(name: string | undefined, options: RunOptions): Promise<Plan> {
  const env = Object.fromEntries((options.env ?? []).map(parseEnv));
  const scenario = scenarioOf(name, options, env);
  const roster = parseRoster(options.fighter ?? DEFAULT_SPECS);
  checkMatch(scenario, roster, options);
  const started = new Date();
  const id = newId(started);
  const folder = resolve(options.out ?? defaultFolder(id));
  assertVacant(folder);
  const watched = isWatched(options);
  const approve = options.approve ?? 'ask';
  let fighters = connect(roster, options.script ?? []);
  if (options.policy !== undefined)
    fighters = (await import('../battle/enforce.ts')).enforce(options.policy, fighters, watched && approve === 'ask');
  const price = fighters.some(({ api }) => api) ? await loadPrices(options.prices) : () => null;
  if (options.budget?.unit === 'usd') assertPriced(fighters, price);
  return {
    id,
    started,
    folder,
    scenario,
    size: options.size,
    mounts: (options.mount ?? []).map((text) => parseMount(text, scenario)),
    env,
    warnings: unmetWishes(scenario, options),
    hosts: new Hosts(options.allowHost ?? []),
    fighters,
    budget: options.budget ?? null,
    price,
    review: options.review ?? false,
    approve,
    term: options.term ?? 'xterm-256color',
    mutedQueries: options.answer ?? [],
    traced: options.trace ?? true,
    limits: {
      ...DEFAULT_LIMITS,
      memory: scenario.memoryBytes ?? DEFAULT_LIMITS.memory,
      disk: scenario.storageBytes ?? DEFAULT_LIMITS.disk,
      ...options.limit,
    },
    watched,
  };
}

export function isWatched({ json, plain }: RunOptions): boolean {
  return !json && !plain && hasTerminal();
}
