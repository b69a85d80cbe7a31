import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Fighter } from '../fighters/fighter.ts';
import type { Step } from '../gateway/script.ts';
import { BLANK_SCENARIO, hashScenario, type Scenario } from '../scenario/scenario.ts';

/** These hold paths, and a scenario may move. The hash has what is in them. */
const NOT_RULES = ['folder', 'workspace', 'solution', 'verifier', 'seats', 'image', 'summary'];

export function fingerprint(value: unknown): string {
  const json = JSON.stringify(value, (_, part: unknown) => (part instanceof RegExp ? part.source : part));
  return createHash('sha256').update(json).digest('hex');
}

/** A record's hash, and what that leaves out: the rules, and the solution that `oracle` plays. */
export function fingerprintScenario(scenario: Scenario): string {
  const rules = Object.entries(scenario).filter(([key]) => !NOT_RULES.includes(key));
  const solutions = [scenario, ...scenario.seats].map(({ solution }) =>
    hashScenario({ ...BLANK_SCENARIO, workspace: solution }),
  );
  return fingerprint([hashScenario(scenario), rules, solutions]);
}

export function fingerprintFighter(fighter: Fighter, script: Step[] | undefined): string {
  const { kind, version, model, settings, files, program, api, typeTaskAt, answers } = fighter;
  // An agent's binary is hundreds of megabytes, too much to hash before each battle.
  const binary = typeof settings.binary === 'string' ? statSync(settings.binary) : undefined;
  const launch = [program.argv, program.env, typeTaskAt, answers, binary?.size, binary?.mtimeMs];
  return fingerprint([kind, version, model ?? api?.defaultModel, settings, files, launch, script]);
}
