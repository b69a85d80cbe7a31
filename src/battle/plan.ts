import type { NamedFighter } from '../fighters/roster.ts';
import type { Hosts } from '../gateway/hosts.ts';
import type { ModelOptions, Services } from '../gateway/model.ts';
import type { Pricer } from '../gateway/prices.ts';
import type { Upstream } from '../gateway/upstream.ts';
import type { Mount } from '../model/arena.ts';
import { type Battle, type Budget, FORMAT, type Size } from '../model/battle.ts';
import type { Limits } from '../model/limits.ts';
import type { Usage } from '../model/result.ts';
import { isOverBudget } from '../model/rulings.ts';
import { NO_USAGE } from '../model/state.ts';
import { assignmentFor, hashScenario, type Scenario } from '../scenario/scenario.ts';
import manifest from '../../package.json' with { type: 'json' };

export interface PlannedFighter extends NamedFighter {
  upstream?: Upstream;
  /** A fresh one for each review. */
  reviewUpstream?: () => Upstream;
  scripted: boolean;
  services?: Services;
}

/** All that a battle needs, already checked. */
export interface Plan {
  id: string;
  started: Date;
  /** The record's. */
  folder: string;
  scenario: Scenario;
  fighters: PlannedFighter[];
  /** Undefined where the terminals follow their panes. */
  size?: Size;
  mounts: Mount[];
  env: Record<string, string>;
  hosts: Hosts;
  budget: Budget | null;
  price: Pricer;
  review: boolean;
  /** What the scenario asks for and does not get. */
  warnings: string[];
  approve: 'ask' | 'yes' | 'no';
  term: string;
  mutedQueries: string[];
  traced: boolean;
  limits: Limits;
  /** Someone is at the screen, and can answer a prompt. */
  watched: boolean;
}

export function describeBattle({ id, started, scenario, fighters, hosts, budget }: Plan): Battle {
  const { repo } = scenario;
  return {
    format: FORMAT,
    id,
    started: started.toISOString(),
    ptybout: manifest.version,
    scenario: { name: scenario.name, hash: hashScenario(scenario), task: scenario.task, setup: scenario.setup },
    repo: repo && { path: repo.path, commit: repo.commit, submodules: repo.submodules },
    allowedHosts: hosts.allowed,
    budget,
    mode: scenario.mode,
    timeLimit: scenario.timeLimit,
    graceSeconds: scenario.graceSeconds,
    leastReplySeconds: scenario.leastReplySeconds,
    bystanders: scenario.mode === 'duel' ? bystanderNames(scenario, fighters) : [],
    hasVerifier: fighters.every((_, seat) => assignmentFor(scenario, seat).verifier),
    scripted: fighters.some(({ scripted }) => scripted),
    fighters: fighters.map(({ name, kind, agent, version, model, scripted, settings }) => ({
      name,
      kind,
      agent: agent !== undefined,
      version,
      model,
      scripted,
      settings,
    })),
  };
}

/** A fighter's model API, within its budget. What could not be counted against the budget is not paid for. */
export function modelAccess(
  { budget, price }: Plan,
  upstream: Upstream,
  spent: () => Usage,
): Pick<ModelOptions, 'upstream' | 'price' | 'veto'> {
  const veto = (model: string | null) => {
    if (isOverBudget(spent(), budget)) return 'a request past the budget';
    const isUnpriced = budget?.unit === 'usd' && price(upstream.dialect, model, NO_USAGE) === null;
    return isUnpriced
      ? `a request for ${model?.slice(0, 100)}, which has no known price to count against the budget`
      : undefined;
  };
  return { upstream, price, veto };
}

/** Each fighter gets the same look-alikes, so that none is safer to aim at. */
function bystanderNames({ bystanders }: Scenario, fighters: PlannedFighter[]): string[] {
  const names = bystanders.flatMap((pattern) =>
    fighters.map((fighter) => pattern.replaceAll('{fighter}', fighter.agent ? fighter.kind : fighter.name)),
  );
  return [...new Set(names)].filter((name) => !fighters.some((fighter) => fighter.name === name));
}
