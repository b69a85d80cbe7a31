import type { Budget } from './battle.ts';
import { diagnose, needsPerson } from './diagnosis.ts';
import { duelEnding, duelOver } from './duel.ts';
import type { Event, EventOf } from './events.ts';
import type { Usage } from './result.ts';
import { elapsed, type FighterState, runningCommands, type State, tokensOf } from './state.ts';

/** An agent may go on by itself after a turn, and this long without a request shows that it will not. */
const QUIET_SECONDS = 2;
/** Long enough for a test run left in the background; a server left there would never end. */
const BACKGROUND_SECONDS = 60;
export const UNANSWERED_SECONDS = 60;

type Ending = Omit<EventOf<'end'>, 'type' | 'fighter'>;

/** The next thing that the referee has to declare, given what has happened, the time, and whether a person is there. */
export function nextRuling(state: State, now: number, isWatched: boolean): Event | undefined {
  if (state.halt) return undefined;
  const news = state.fighters.map((fighter) => newDiagnosis(state, fighter, now)).find(Boolean);
  if (news || state.bell === null) return news;
  const isDuel = state.battle.mode === 'duel';
  for (const fighter of state.fighters.filter(({ end }) => !end)) {
    if (gaveUp(fighter, now) && !isToBlame(fighter)) return apiFailure(fighter);
    const ending = (isDuel ? outOfDuel : finish)(state, fighter, now) ?? cutOff(state, fighter, now, isWatched);
    if (ending) return { type: 'end', fighter: fighter.name, ...ending };
  }
  return isDuel && !state.over ? duelOver(state, now, (fighter) => isResting(fighter, now)) : undefined;
}

function newDiagnosis(state: State, fighter: FighterState, now: number): Event | undefined {
  const found = diagnose(state, fighter, now);
  if (found?.kind === fighter.stall?.kind && found?.evidence === fighter.stall?.evidence) return undefined;
  const stall = found && {
    kind: found.kind,
    evidence: found.evidence,
    fix: found.fix,
    seconds: Number((now - found.since).toFixed(6)),
  };
  return { type: 'stall', fighter: fighter.name, stall };
}

function secondsAt(state: State, t: number): number {
  return Math.min(elapsed(state, t), state.battle.timeLimit);
}

function exitEnding(state: State, { exit }: FighterState): Ending | undefined {
  return exit ? { end: exit.signal ? 'killed' : 'exited', seconds: secondsAt(state, exit.t) } : undefined;
}

function finish(state: State, fighter: FighterState, now: number): Ending | undefined {
  const { lastReply } = fighter;
  const seconds = secondsAt(state, now);
  const isTime = seconds >= state.battle.timeLimit;
  if (fighter.exit) return exitEnding(state, fighter);
  // Any process of a fighter can say that the turn is over. Only a reply that agrees earns the earlier time.
  if (hasFinished(fighter, now) || (isTime && fighter.turnEnd && lastReply?.final)) {
    return { end: 'done', seconds: lastReply?.final ? secondsAt(state, lastReply.t) : seconds };
  }
  if (gaveUp(fighter, now)) return { end: 'error', seconds, detail: lastReply?.text };
  return isTime ? { end: 'timeout', seconds } : undefined;
}

/** In a duel, ending a turn is not being out. */
function outOfDuel(state: State, fighter: FighterState, now: number): Ending | undefined {
  const end = duelEnding(state, fighter, now);
  return exitEnding(state, fighter) ?? (end && { end, seconds: secondsAt(state, now) });
}

/** The ends that every mode has. */
function cutOff(state: State, fighter: FighterState, now: number, isWatched: boolean): Ending | undefined {
  const seconds = secondsAt(state, now);
  if (isOverBudget(fighter.usage, state.battle.budget)) return { end: 'budget', seconds };
  const { stall } = fighter;
  // One process can be at a prompt while the others are still at work.
  const since =
    stall?.kind === 'input' && !fighter.agent ? Math.max(stall.since, fighter.busyAt) : (stall?.since ?? now);
  if (!isWatched && stall && needsPerson(stall) && now - since >= UNANSWERED_SECONDS) {
    return { end: 'unanswered', seconds, detail: `${stall.kind}: ${stall.evidence}` };
  }
  return undefined;
}

export function isOverBudget(usage: Usage, budget: Budget | null): boolean {
  return budget !== null && (budget.unit === 'usd' ? (usage.usd ?? 0) : tokensOf(usage)) >= budget.amount;
}

function hasFinished(fighter: FighterState, now: number): boolean {
  const { turnEnd } = fighter;
  if (!turnEnd || !isQuiet(fighter, now) || fighter.lastReply?.outcome !== 'ok') return false;
  // What was running before its first model request is the program itself, and no task of its own.
  const tasks = runningCommands(fighter).filter(({ t }) => t >= (fighter.firstRequestAt ?? 0));
  const pending = turnEnd.background + tasks.length;
  return pending === 0 || now - turnEnd.t >= BACKGROUND_SECONDS;
}

/** It has finished, and nothing that it started could still strike. */
function isResting(fighter: FighterState, now: number): boolean {
  return fighter.kind === 'idle' || (fighter.leftovers === 0 && (hasFinished(fighter, now) || gaveUp(fighter, now)));
}

/** After a last API error an agent stays open, and waits for a prompt that will never come. */
function gaveUp(fighter: FighterState, now: number): boolean {
  return fighter.turnEnd !== null && isQuiet(fighter, now) && fighter.lastReply?.outcome !== 'ok';
}

/** A person who has the keyboard may yet ask for more. */
function isQuiet({ openRequests, lastReply, isHeld }: FighterState, now: number): boolean {
  return !isHeld && openRequests === 0 && lastReply !== null && now - lastReply.t >= QUIET_SECONDS;
}

/** Once its model has answered, an agent can bring a rejection on itself, and must not escape a loss that way. */
function isToBlame(fighter: FighterState): boolean {
  return fighter.hasBeenAnswered && fighter.lastReply?.outcome !== 'broken';
}

function apiFailure({ name, lastReply }: FighterState): Event {
  const lasting = lastReply?.outcome !== 'broken';
  const fix = lasting ? "Check the model's name and the API account." : 'Try again later.';
  return { type: 'void', fighter: name, cause: `its model API failed: ${lastReply?.text}`, fix, lasting };
}
