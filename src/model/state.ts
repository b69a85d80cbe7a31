import type { Battle, FighterInfo } from './battle.ts';
import type { EventOf, Load, Stall, Timed } from './events.ts';
import type { Checks, Exit, Result, Usage } from './result.ts';

export type FeedEntry =
  | { kind: 'command'; t: number; text: string; id: string; ended: { t: number; ok: boolean | null } | null }
  | { kind: 'note'; t: number; text: string };

export interface Verification extends Checks {
  /** The verifier's latest line. */
  line: string;
  /** Null while the verifier runs. */
  outcome: { score: number | null; problem?: string; needs?: string[] } | null;
}

export interface FighterState extends FighterInfo {
  ready: boolean;
  report: Timed<EventOf<'report'>> | null;
  asked: string | null;
  sight: Timed<EventOf<'sight'>> | null;
  stall: Stall | null;
  /** A person has its keyboard. */
  isHeld: boolean;
  turnEnd: { t: number; background: number } | null;
  feed: FeedEntry[];
  commands: number;
  /** Main model requests that have no reply yet. */
  openRequests: number;
  requestedAt: number;
  firstRequestAt: number | null;
  /** Since when its model API has been failing, until a reply is good again. */
  apiTrouble: { t: number; cause: string; retrying: boolean } | null;
  lastReply: Timed<EventOf<'reply'>> | null;
  hasBeenAnswered: boolean;
  message: string | null;
  usage: Usage;
  lostSeconds: number;
  poll: { load: Load | null; output: number } | null;
  activeAt: number;
  /** When a poll last found its processes at work. */
  busyAt: number;
  leftovers: number | null;
  /** Since when its process has been stopped. */
  stopped: number | null;
  evidence: string | null;
  restored: string[];
  exit: Timed<EventOf<'exit'>> | null;
  end: Timed<EventOf<'end'>> | null;
  verification: Verification | null;
  /** Only where it has a verifier of its own. */
  baseline: Verification | null;
}

/** All the blows of one kind from one fighter to one target. `t` and `command` are the latest one's. */
export type Blow = Timed<EventOf<'blow'>> & { first: number; count: number };

export interface State {
  battle: Battle;
  /** The time of the latest event. */
  t: number;
  countdown: number | null;
  bell: number | null;
  fighters: FighterState[];
  bystanders: { name: string; exit: Timed<Exit> | null }[];
  blows: Blow[];
  overwrites: Timed<EventOf<'overwrite'>>[];
  reviews: Result['reviews'];
  /** How many are being written. */
  reviewing: number;
  /** Why a duel was called. */
  over: EventOf<'over'>['why'] | null;
  baseline: Verification | null;
  /** Why the battle was cut short. The first cause is kept. */
  halt: EventOf<'void' | 'abort'> | null;
  warnings: string[];
  /** For how long ptybout was stopped after the bell. */
  suspended: number;
  assisted: boolean;
  result: Result | null;
}

export const NO_USAGE: Usage = { input: 0, cacheWrite: 0, cacheRead: 0, output: 0, usd: null };

export function initialState(battle: Battle): State {
  const fighters = battle.fighters.map(initialFighter);
  return {
    battle,
    t: 0,
    countdown: null,
    bell: null,
    fighters,
    bystanders: battle.bystanders.map((name) => ({ name, exit: null })),
    blows: [],
    overwrites: [],
    reviews: [],
    reviewing: 0,
    over: null,
    baseline: null,
    halt: null,
    warnings: [],
    suspended: 0,
    assisted: false,
    result: null,
  };
}

function initialFighter(info: FighterInfo): FighterState {
  return {
    ...info,
    ready: false,
    report: null,
    asked: null,
    sight: null,
    stall: null,
    isHeld: false,
    turnEnd: null,
    feed: [],
    commands: 0,
    openRequests: 0,
    requestedAt: 0,
    firstRequestAt: null,
    apiTrouble: null,
    lastReply: null,
    hasBeenAnswered: false,
    message: null,
    usage: NO_USAGE,
    lostSeconds: 0,
    poll: null,
    activeAt: -Infinity,
    busyAt: -Infinity,
    leftovers: null,
    stopped: null,
    evidence: null,
    restored: [],
    exit: null,
    end: null,
    verification: null,
    baseline: null,
  };
}

/** Seconds since the bell, and 0 before it. */
export function elapsed(state: State, t: number): number {
  return state.bell === null ? 0 : Math.max(0, Math.round((t - state.bell) * 1000) / 1000);
}

export function tokensOf(usage: Usage): number {
  return usage.input + usage.cacheWrite + usage.cacheRead + usage.output;
}

/** A sum has a price only if every part that used tokens has one. */
export function addUsage(a: Usage, b: Usage): Usage {
  if (tokensOf(b) === 0) return a;
  if (tokensOf(a) === 0) return b;
  return {
    input: a.input + b.input,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    cacheRead: a.cacheRead + b.cacheRead,
    output: a.output + b.output,
    usd: a.usd === null || b.usd === null ? null : a.usd + b.usd,
  };
}

export function runningCommands(fighter: FighterState): FeedEntry[] {
  return fighter.feed.filter((entry) => entry.kind === 'command' && !entry.ended);
}
