import { formatScore, formatSeconds, listed } from './format.ts';
import type { FighterResult, Result } from './result.ts';
import { elapsed, type FighterState, type State } from './state.ts';

/** Closer than this, scheduling decides the order and the fighters do not. */
export const DRAW_SECONDS = 0.25;
export const FULL_SCORE = 1;

export type Decision = Pick<Result, 'outcome' | 'winner' | 'decidedBy' | 'reason'>;

export function judge(state: State): Result {
  const { battle } = state;
  const fighters = state.fighters.map((fighter) => resultOf(state, fighter));
  const { reason, ...decision } = decide(state, fighters);
  return {
    format: battle.format,
    scenario: battle.scenario.name,
    mode: battle.mode,
    scripted: battle.scripted,
    assisted: state.assisted,
    ...decision,
    baseline: state.baseline?.outcome?.score ?? null,
    reason,
    warnings: state.warnings,
    fighters,
  };
}

function decide(state: State, fighters: FighterResult[]): Decision {
  const { halt } = state;
  if (halt?.type === 'abort') return undecided('aborted', halt.cause);
  if (halt) return undecided('void', `${halt.fighter ? `${halt.fighter}: ` : ''}${sentence(halt.cause)} ${halt.fix}`);
  if (!state.battle.hasVerifier) return undecided('none', 'there was nothing to verify');
  if (!scoredAny(state)) {
    const problem = state.baseline?.outcome?.problem ?? 'it did not run';
    return undecided('void', `the verifier scored no workspace: ${sentence(problem)} See baseline.verify.log.`);
  }
  return decideByScore(fighters, state.baseline?.outcome?.score ?? 0);
}

function decideByScore(fighters: FighterResult[], baseline: number): Decision {
  const best = Math.max(...fighters.map(({ score }) => score ?? 0));
  if (best <= baseline) return undecided('none', `nobody scored above the baseline of ${formatScore(baseline)}`);

  const leaders = fighters.filter(({ score }) => score === best);
  const fastest = Math.min(...leaders.map(({ seconds }) => seconds));
  const isClose = ({ seconds }: FighterResult) => Math.round((seconds - fastest) * 1000) <= DRAW_SECONDS * 1000;
  const [first, ...level] = best >= FULL_SCORE ? leaders.filter(isClose) : leaders;
  if (first && level.length === 0) {
    const reason = [first, ...fighters.filter((other) => other !== first)].map(describeScore).join('; ');
    return { outcome: 'win', winner: first.name, decidedBy: leaders.length > 1 ? 'time' : 'score', reason };
  }
  const names = listed([first, ...level].map((fighter) => fighter?.name ?? ''));
  const how =
    best >= FULL_SCORE ? `passed within ${DRAW_SECONDS * 1000} ms of each other` : `each scored ${formatScore(best)}`;
  return undecided('draw', `${names} ${how}`);
}

function describeScore({ name, score, seconds }: FighterResult): string {
  if (!score) return `${name} failed`;
  return score >= FULL_SCORE ? `${name} passed in ${formatSeconds(seconds)}` : `${name} scored ${formatScore(score)}`;
}

function undecided(outcome: Result['outcome'], reason: string): Decision {
  return { outcome, winner: null, decidedBy: null, reason };
}

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

function scoredAny({ baseline, fighters }: State): boolean {
  return [baseline, ...fighters.map((f) => f.verification)].some((v) => typeof v?.outcome?.score === 'number');
}

function resultOf(state: State, fighter: FighterState): FighterResult {
  const { end, exit, verification } = fighter;
  const outcome = verification?.outcome;
  const atFault = state.halt?.type === 'void' && state.halt.fighter === fighter.name;
  return {
    name: fighter.name,
    model: fighter.model,
    end: end?.end ?? (atFault ? 'error' : 'standing'),
    detail: [end?.detail, outcome?.problem && `verifier: ${outcome.problem}`].filter(Boolean).join('; ') || null,
    exit: { code: exit?.code ?? null, signal: exit?.signal ?? null },
    by: null,
    // A verifier that works elsewhere, and not on this workspace, was broken by this fighter's work.
    score: outcome?.score ?? (outcome && !state.halt && scoredAny(state) ? 0 : null),
    checks:
      verification?.passed || verification?.failed
        ? { passed: verification.passed, failed: verification.failed }
        : null,
    seconds: end?.seconds ?? elapsed(state, state.t),
    lostSeconds: Math.round(fighter.lostSeconds * 1000) / 1000,
    commands: fighter.commands,
    usage: fighter.usage,
    message: fighter.message,
  };
}
