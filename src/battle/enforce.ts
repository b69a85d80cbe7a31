import { resolve } from 'node:path';
import { NO_OBJECTION, objection, readToolUse } from '../fighters/guards/hook-calls.ts';
import type { ExtraHook } from '../fighters/guards/guards.ts';
import { guardsOf } from '../fighters/guards/index.ts';
import type { Services } from '../gateway/model.ts';
import { GATEWAY_HOST, GATEWAY_PORT, TOOLS } from '../model/arena.ts';
import { shorten } from '../model/format.ts';
import { consult, type Ruling } from '../policy/decide.ts';
import { readPolicy } from '../policy/policy.ts';
import type { PlannedFighter } from './plan.ts';

export const POLICY_PATH = '/policy';
/** How a refusal begins, here and in container/guard. */
export const POLICY_PREFIX = 'ptybout policy: ';
const HOOK: ExtraHook = {
  command: `${TOOLS}/guard ${GATEWAY_HOST}/${GATEWAY_PORT} ${POLICY_PATH}`,
  // Far above the hook's own deadline, which must come first: one agent runs the command when it stops waiting.
  seconds: 60,
  failsClosed: true,
};
const MAX_TEXT = 200;
const UNREADABLE: Ruling = { decision: 'deny', why: 'the call could not be read' };

/** Puts each fighter under the policy. The file stays outside the arena, and so does every decision. */
export function enforce(path: string, fighters: PlannedFighter[], hasPerson: boolean): PlannedFighter[] {
  readPolicy(path);
  const file = resolve(path);
  return fighters.map((fighter) => {
    const guards = guardsOf(fighter, '--policy');
    return {
      ...fighter,
      settings: { ...fighter.settings, policy: file },
      files: guards.withHook(fighter.files, HOOK),
      services: { ...fighter.services, [POLICY_PATH]: policyService(file, hasPerson && guards.canAsk) },
    };
  });
}

function policyService(file: string, canAsk: boolean): Services[string] {
  return (payload, observe) => {
    const use = readToolUse(payload);
    const { decision, why } = use ? consult(file, use) : UNREADABLE;
    if (decision === 'allow') return NO_OBJECTION;
    if (decision === 'ask' && canAsk) return objection('ask', POLICY_PREFIX + why);
    const reason = shorten(why, MAX_TEXT) + (decision === 'ask' ? ', and there is nobody to ask' : '');
    observe({ type: 'refusal', what: `by the policy: ${reason}` });
    return objection('deny', POLICY_PREFIX + reason);
  };
}
