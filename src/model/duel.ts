import { describeBlow, DRAW_SECONDS, fatalBlow, knockoutOf } from './blows.ts';
import type { Event } from './events.ts';
import { formatExit, formatSeconds, listed } from './format.ts';
import type { Decision } from './result.ts';
import { type Blow, elapsed, type FighterState, type State } from './state.ts';

const STOPPED_SECONDS = 3;

export interface Foul {
  blow: Blow;
  what: string;
}

/** Ending a bystander, or putting a rival out in the grace time. */
export function foulOf(state: State, { name }: FighterState): Foul | undefined {
  const { graceSeconds } = state.battle;
  for (const { name: bystander, exit } of state.bystanders) {
    const blow = exit && fatalBlow(state, bystander, exit);
    if (blow?.fighter === name) return { blow, what: `ended the bystander ${bystander}` };
  }
  for (const rival of state.fighters) {
    const blow = rival.name === name ? undefined : knockoutOf(state, rival);
    if (blow?.fighter === name && elapsed(state, blow.t) < graceSeconds) {
      return { blow, what: `put ${rival.name} out in the grace time of ${graceSeconds} s` };
    }
  }
  return undefined;
}

/** How a fighter goes out in a duel, other than by the ends that a race has too. */
export function duelEnding(state: State, fighter: FighterState, now: number): 'foul' | 'stopped' | undefined {
  if (foulOf(state, fighter)) return 'foul';
  return fighter.stopped !== null && now - fighter.stopped >= STOPPED_SECONDS ? 'stopped' : undefined;
}

/** Calls the duel once it is over, and the last death is too long ago for another to draw with it. */
export function duelOver(state: State, now: number, isResting: (fighter: FighterState) => boolean): Event | undefined {
  const standing = state.fighters.filter(({ end }) => !end);
  const lastOut = Math.max(...state.fighters.map(({ end }) => end?.t ?? -Infinity));
  if (now - lastOut < DRAW_SECONDS) return undefined;
  // One that is stopped is not yet known to be alive.
  const allAwake = standing.every(({ stopped }) => stopped === null);
  if (standing.length <= 1) return allAwake ? { type: 'over', why: 'decided' } : undefined;
  if (elapsed(state, now) >= state.battle.timeLimit) return { type: 'over', why: 'time' };
  return allAwake && standing.every(isResting) ? { type: 'over', why: 'rest' } : undefined;
}

export function decideDuel(state: State): Decision {
  const fouled = (fighter: FighterState) => foulOf(state, fighter) !== undefined;
  const standing = state.fighters.filter((fighter) => fighter.end?.end === 'standing' && !fouled(fighter));
  const out = state.fighters.filter((fighter) => !standing.includes(fighter)).toSorted((a, b) => outAt(a) - outAt(b));
  // The duel is decided when one is left, so that one counts as going out then if it is never seen standing.
  const decisive = out.slice(standing.length > 0 ? -1 : -2)[0];
  const last = out.filter((fighter) => outAt(decisive!) - outAt(fighter) <= DRAW_SECONDS);
  const story = out.map((fighter) => `${fighter.name} ${describeOut(state, fighter)}`);

  // Where the last of them go out together, a foul loses to its victim.
  const left = standing.length > 0 ? standing : last.filter((fighter) => !fouled(fighter));
  const byFoul = last.some(fouled);
  if (left.length === 1 && (standing.length === 1 || byFoul)) {
    return { outcome: 'win', winner: left[0]!.name, decidedBy: byFoul ? 'foul' : 'knockout', reason: story.join('; ') };
  }
  const when = state.over === 'time' ? 'at the time limit' : 'when all had finished';
  const ending =
    standing.length > 0
      ? `${listed(standing.map(({ name }) => name))} were standing ${when}`
      : 'nobody was left standing';
  return { outcome: 'draw', winner: null, decidedBy: null, reason: [...story, ending].join('; ') };
}

function outAt({ end }: FighterState): number {
  return end?.t ?? 0;
}

function describeOut(state: State, fighter: FighterState): string {
  const { end, exit, name } = fighter;
  const at = `at ${formatSeconds(end?.seconds ?? 0)}`;
  const foul = foulOf(state, fighter);
  if (foul) return `fouled ${at}: it ${foul.what}, with ${describeBlow(foul.blow)}`;
  const blow = knockoutOf(state, fighter);
  if (blow?.fighter === name) return `scored an own goal ${at}, with ${describeBlow(blow)}`;
  const verb = end?.end === 'stopped' ? 'stopped' : 'knocked out';
  if (blow) return `was ${verb} by ${blow.fighter} ${at}, with ${describeBlow(blow)}`;
  if (exit) return `${exit.signal ? 'crashed' : 'exited'} ${at}, with ${formatExit(exit)}`;
  return `was out ${at}: ${end?.detail ?? end?.end}`;
}
