import { clean, formatScore } from '../model/format.ts';
import type { FighterResult } from '../model/result.ts';
import { FULL_SCORE } from '../model/verdict.ts';
import { InputError } from '../input/error.ts';
import { assignmentFor, loadScenario } from '../scenario/scenario.ts';
import { EXIT, interruption } from './exit.ts';
import type { RunOptions } from './plan.ts';
import { playBattle } from './run.ts';

/** Proves a scenario: its own solution must pass, and doing nothing must fail. */
export default async function check(name: string, options: RunOptions): Promise<void> {
  const scenario = loadScenario(name);
  if (scenario.mode === 'duel') throw new InputError(`${scenario.name} is a duel, which has no verifier to check.`);
  if (!assignmentFor(scenario, 0).verifier) throw new InputError(`${scenario.name} has no tests/test.sh to check.`);
  const interrupt = interruption();
  const expectations = { oracle: (score: number) => score >= FULL_SCORE, idle: (score: number) => score < FULL_SCORE };

  for (const [kind, holds] of Object.entries(expectations)) {
    const fighter = Array<string>(scenario.seats.length || 1).fill(kind);
    const { result, folder } = await playBattle(name, { ...options, fighter, json: true }, interrupt);
    interrupt.signal.throwIfAborted();
    const isRight = ({ score }: FighterResult) => score !== null && holds(score);
    for (const entry of result.fighters) {
      const found = result.outcome === 'void' ? result.reason : `scored ${formatScore(entry.score)}`;
      const log = isRight(entry) ? '' : ` See ${folder}/${entry.name}.verify.log`;
      console.log(
        clean(
          `${isRight(entry) ? '✓' : '✗'} ${entry.name} must ${kind === 'oracle' ? 'pass' : 'fail'}: ${found}.${log}`,
        ),
      );
    }
    if (!result.fighters.every(isRight)) process.exitCode = EXIT.void;
  }
}
