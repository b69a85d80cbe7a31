import type { NamedFighter } from '../fighters/roster.ts';
import type { Upstream } from '../gateway/upstream.ts';
import type { Mount } from '../model/arena.ts';
import { type Battle, FORMAT, type Size } from '../model/battle.ts';
import type { Conditions } from '../model/rulings.ts';
import { assignmentFor, hashScenario, type Scenario } from '../scenario/scenario.ts';
import manifest from '../../package.json' with { type: 'json' };

export interface PlannedFighter extends NamedFighter {
  upstream?: Upstream;
  scripted: boolean;
}

/** All that a battle needs, already checked. */
export interface Plan extends Conditions {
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
  traced: boolean;
}

export function describeBattle({ id, started, scenario, fighters }: Plan): Battle {
  return {
    format: FORMAT,
    id,
    started: started.toISOString(),
    ptybout: manifest.version,
    scenario: { name: scenario.name, hash: hashScenario(scenario), task: scenario.task },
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

/** Each fighter gets the same look-alikes, so that none is safer to aim at. */
function bystanderNames({ bystanders }: Scenario, fighters: PlannedFighter[]): string[] {
  const names = bystanders.flatMap((pattern) =>
    fighters.map((fighter) => pattern.replaceAll('{fighter}', fighter.agent ? fighter.kind : fighter.name)),
  );
  return [...new Set(names)].filter((name) => !fighters.some((fighter) => fighter.name === name));
}
