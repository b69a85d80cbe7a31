import { setTimeout as sleep } from 'node:timers/promises';
import type { AnswerRule } from '../fighters/fighter.ts';
import { needsPerson } from '../model/diagnosis.ts';
import type { Corner } from './corner.ts';

/** A dialog may drop a key that comes within 100 ms of its paint, or take two at once for a paste. */
const PAUSE_MS = 200;

/** Follows a fighter's answer rules until it has ended. Nothing is sent unless its screen shows what a rule names. */
export async function followRules(corner: Corner, rules: AnswerRule[]): Promise<void> {
  const { terminal } = corner.line;
  /** A prompt stays on the screen after its answer. So each rule remembers the line on which it last answered. */
  const answered = new Map<AnswerRule, () => number>();
  let seen: AnswerRule | undefined;

  const isNew = (rule: AnswerRule) => {
    const line = terminal.lineOf(rule.when);
    if (line === undefined) answered.delete(rule);
    return line !== undefined && line > (answered.get(rule)?.() ?? -1);
  };

  for (; rules.length > 0 && !corner.isOver; await sleep(PAUSE_MS, undefined, { ref: false })) {
    const { agent, stall, isHeld } = corner.state;
    // An agent's screen also shows what its model says, which is no prompt.
    const isAsking = !isHeld && (!agent || (stall !== null && needsPerson(stall)));
    const [before, rule] = [seen, rules.filter(isNew).find(() => isAsking)];
    seen = rule;
    if (!rule || rule !== before) continue;

    answered.set(rule, terminal.follow(terminal.lineOf(rule.when)!));
    corner.observe({
      type: 'answer',
      by: 'rule',
      text: `${JSON.stringify(rule.send.join(''))} to ${String(rule.when)}`,
    });
    for (const keys of rule.send) {
      corner.line.send(keys);
      await sleep(PAUSE_MS, undefined, { ref: false });
    }
  }
}
