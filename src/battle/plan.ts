import type { NamedFighter } from '../fighters/roster.ts';
import type { Upstream } from '../gateway/upstream.ts';
import type { Mount } from '../model/arena.ts';
import { type Battle, FORMAT, type Size } from '../model/battle.ts';
import type { Conditions } from '../model/rulings.ts';
import { hashScenario, type Scenario } from '../scenario/scenario.ts';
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
    mode: 'race',
    timeLimit: scenario.timeLimit,
    hasVerifier: scenario.verifier !== null,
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
