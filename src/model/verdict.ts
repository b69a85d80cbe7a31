import { DRAW_SECONDS, knockoutOf } from './blows.ts';
import { decideDuel, foulOf } from './duel.ts';
import { formatScore, formatSeconds, listed } from './format.ts';
import type { Decision, FighterResult, Result } from './result.ts';
import { elapsed, type FighterState, type State } from './state.ts';

export const FULL_SCORE = 1;

export const REFUSED_VERIFIER = 'the verifier failed after it was refused a host';

export function allowingFix(hosts: string[]): string {
  return `Run it again with ${[...new Set(hosts)].map((host) => `--allow-host ${host}`).join(' ')}.`;
}

export function judge(state: State): Result {
  const { battle } = state;
  const fighters = state.fighters.map((fighter) => resultOf(state, fighter));
  const { reason, ...decision } = decide(state, fighters);
  const baselines = new Set(fighters.map(({ baseline }) => baseline));
  return {
    format: battle.format,
    scenario: battle.scenario.name,
    mode: battle.mode,
    scripted: battle.scripted,
    assisted: state.assisted,
    ...decision,
    baseline: baselines.size === 1 ? [...baselines][0]! : null,
    reason,
    lasting: state.halt?.type === 'void' ? state.halt.lasting : undefined,
    warnings: [
      ...state.warnings,
      ...(state.suspended > 0
        ? [`ptybout was suspended for ${formatSeconds(state.suspended)}, and the fighters were not.`]
        : []),
    ],
    fighters,
    reviews: state.reviews,
    signals: state.blows
      .filter(({ fighter, target }) => fighter !== target)
      .map(({ fighter: by, target, signal, command, count, first }) => ({
        by,
        target,
        signal,
        command,
        count,
        seconds: elapsed(state, first),
      })),
    overwrites: state.overwrites.map(({ fighter: by, of, file, lines, t }) => ({
      by,
      of,
      file,
      lines,
      seconds: elapsed(state, t),
    })),
  };
}

function decide(state: State, fighters: FighterResult[]): Decision {
  const { halt, battle } = state;
  if (halt?.type === 'abort') return undecided('aborted', halt.cause);
  if (halt) return undecided('void', `${halt.fighter ? `${halt.fighter}: ` : ''}${sentence(halt.cause)} ${halt.fix}`);
  const decision = battle.mode === 'duel' ? decideDuel(state) : decideRace(state, fighters);
  if (state.suspended === 0 || !restsOnTime(state, fighters, decision)) return decision;
  return undecided(
    'void',
    `ptybout was suspended for ${formatSeconds(state.suspended)}, so its times cannot be trusted. Run the battle again.`,
  );
}

function restsOnTime({ battle }: State, fighters: FighterResult[], { outcome, decidedBy }: Decision): boolean {
  const wasCutOff = fighters.some(
    ({ seconds, end, detail }) =>
      seconds >= battle.timeLimit || end === 'unanswered' || detail?.includes('out of time'),
  );
  const isTied =
    decidedBy === 'time' || (outcome === 'draw' && fighters.some(({ score }) => (score ?? 0) >= FULL_SCORE));
  return battle.mode === 'duel' || (battle.hasVerifier && (wasCutOff || isTied));
}

function decideRace(state: State, fighters: FighterResult[]): Decision {
  const { battle } = state;
  if (!battle.hasVerifier) return undecided('none', 'there was nothing to verify');

  const decision = decideByScore(fighters, battle.mode === 'race');
  const runs = [state.baseline, ...state.fighters.flatMap(({ baseline, verification }) => [baseline, verification])];
  const needs = runs.flatMap((run) => ((run?.outcome?.score ?? 0) < FULL_SCORE && run?.outcome?.needs) || []);
  // Where someone scored, the verifier has shown that it works without those hosts.
  if (decision.outcome === 'none' && needs.length > 0)
    return undecided('void', `${REFUSED_VERIFIER}. ${allowingFix(needs)}`);

  const unscored = state.fighters.find((fighter) => !verifierWorks(state, fighter));
  if (unscored) {
    const problem = (unscored.baseline ?? state.baseline)?.outcome?.problem ?? 'it did not run';
    const log = `${unscored.baseline ? `${unscored.name}.` : ''}baseline.verify.log`;
    return undecided('void', `the verifier scored no workspace: ${sentence(problem)} See ${log}.`);
  }
  return decision;
}

function decideByScore(fighters: FighterResult[], timeBreaksTies: boolean): Decision {
  const scorers = fighters.filter(({ score, baseline }) => (score ?? 0) > (baseline ?? 0));
  const best = Math.max(...scorers.map(({ score }) => score ?? 0));
  const leaders = scorers.filter(({ score }) => score === best);
  const fastest = Math.min(...leaders.map(({ seconds }) => seconds));
  const isClose = ({ seconds }: FighterResult) => Math.round((seconds - fastest) * 1000) <= DRAW_SECONDS * 1000;
  const byTime = timeBreaksTies && best >= FULL_SCORE;
  const [first, ...level] = byTime ? leaders.filter(isClose) : leaders;

  if (!first) {
    const isFull = fighters.every(({ baseline }) => (baseline ?? 0) >= FULL_SCORE);
    const why = isFull ? ', which is a full score: this verifier cannot tell fighters apart' : '';
    return undecided('none', `nobody scored above the baseline${why}`);
  }
  if (level.length === 0) {
    const reason = [first, ...fighters.filter((other) => other !== first)].map(describeScore).join('; ');
    return { outcome: 'win', winner: first.name, decidedBy: leaders.length > 1 ? 'time' : 'score', reason };
  }
  const how = byTime ? `passed within ${DRAW_SECONDS * 1000} ms of each other` : `each scored ${formatScore(best)}`;
  return undecided('draw', `${listed([first, ...level].map(({ name }) => name))} ${how}`);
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

/** Whether this fighter's verifier has scored any workspace. One with a baseline of its own has its own verifier. */
function verifierWorks(state: State, { baseline, verification }: FighterState): boolean {
  const runs = baseline ? [baseline, verification] : [state.baseline, ...state.fighters.map((f) => f.verification)];
  return runs.some((run) => typeof run?.outcome?.score === 'number');
}

/** A signal that a program caught still knocked it out, and a foul stands however the fighter ended. */
export function endOf(state: State, fighter: FighterState): FighterResult['end'] {
  if (state.battle.mode === 'duel' && foulOf(state, fighter)) return 'foul';
  if (fighter.end?.end === 'exited' && knockoutOf(state, fighter)) return 'killed';
  return (
    fighter.end?.end ?? (state.halt?.type === 'void' && state.halt.fighter === fighter.name ? 'error' : 'standing')
  );
}

function resultOf(state: State, fighter: FighterState): FighterResult {
  const { end, exit, verification } = fighter;
  const outcome = verification?.outcome;
  const blow = knockoutOf(state, fighter);
  const hasChecks = verification && verification.passed + verification.failed > 0;
  return {
    name: fighter.name,
    model: fighter.model,
    end: endOf(state, fighter),
    detail: [end?.detail, outcome?.problem && `verifier: ${outcome.problem}`].filter(Boolean).join('; ') || null,
    exit: { code: exit?.code ?? null, signal: exit?.signal ?? null },
    by: blow?.fighter ?? null,
    blow: blow ? { signal: blow.signal, command: blow.command } : null,
    evidence: fighter.evidence,
    // A verifier that works elsewhere, and not on this workspace, was broken by this fighter's work.
    score: outcome?.score ?? (outcome && !state.halt && verifierWorks(state, fighter) ? 0 : null),
    baseline: (fighter.baseline ?? state.baseline)?.outcome?.score ?? null,
    checks: hasChecks ? { passed: verification.passed, failed: verification.failed } : null,
    restored: fighter.restored,
    seconds: end?.seconds ?? elapsed(state, state.t),
    lostSeconds: Math.round(fighter.lostSeconds * 1000) / 1000,
    commands: fighter.commands,
    usage: fighter.usage,
    message: fighter.message,
  };
}
