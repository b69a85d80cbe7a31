import { DRAW_SECONDS, isReadLate } from './blows.ts';
import type { EventOf, FighterEvent, Timed, VerifierEvent } from './events.ts';
import { noteOf } from './notes.ts';
import { addUsage, type Blow, type FeedEntry, type FighterState, type State, type Verification } from './state.ts';

/** More than a pane can show. The record keeps them all. */
const FEED_LENGTH = 64;
/** Below this share of a core, a fighter's processes count as resting. */
const RESTING_CPU = 2;

/** The one reducer: the live screen, the referee and every reader of a record fold events through it. */
export function reduce(previous: State, event: Timed): State {
  const state = { ...previous, t: event.t };
  switch (event.type) {
    case 'start':
    case 'resize':
      return state;
    case 'countdown':
      return { ...state, countdown: event.count };
    case 'bell':
      return {
        ...state,
        countdown: null,
        bell: event.t,
        fighters: state.fighters.map((f) => ({ ...f, activeAt: event.t })),
      };
    case 'blow':
      return { ...state, blows: addBlow(state, event) };
    case 'bystander-exit':
      if (state.halt || state.fighters.every(({ end }) => end)) return state;
      return { ...state, bystanders: state.bystanders.map((b) => (b.name === event.name ? { ...b, exit: event } : b)) };
    case 'overwrite':
      return { ...state, overwrites: [...state.overwrites, event] };
    case 'review':
      return { ...state, reviewing: state.reviewing + 1 };
    case 'review-end': {
      const { fighter: by, of, text, usage } = event;
      return { ...state, reviewing: state.reviewing - 1, reviews: [...state.reviews, { by, of, text, usage }] };
    }
    case 'over':
      return { ...state, over: event.why };
    case 'void':
    case 'abort':
      return { ...state, halt: state.halt ?? event };
    case 'suspended':
      return state.bell === null ? state : { ...state, suspended: state.suspended + event.seconds };
    case 'warning':
      return { ...state, warnings: [...state.warnings, event.text] };
    case 'verdict':
      return { ...state, result: event.result };
    case 'verify':
    case 'checks':
    case 'score':
      if (event.subject === null) return { ...state, baseline: reduceVerification(state.baseline, event) };
      if (event.baseline)
        return update(state, event.subject, (f) => ({ baseline: reduceVerification(f.baseline, event) }));
      return update(state, event.subject, (f) => ({ verification: reduceVerification(f.verification, event) }));
    case 'exit':
      // Once a battle is cut short, it is the referee that ends the fighters.
      return state.halt ? state : update(state, event.fighter, (f) => reduceFighter(f, event));
    case 'answer':
      return update({ ...state, assisted: state.assisted || event.by === 'person' }, event.fighter, (f) =>
        reduceFighter(f, event),
      );
    default:
      return update(state, event.fighter, (f) => reduceFighter(f, event));
  }
}

function update(state: State, name: string, change: (fighter: FighterState) => Partial<FighterState>): State {
  return { ...state, fighters: state.fighters.map((f) => (f.name === name ? { ...f, ...change(f) } : f)) };
}

function addBlow({ blows, fighters, bystanders }: State, blow: Timed<EventOf<'blow'>>): Blow[] {
  const exit = [...fighters, ...bystanders].find(({ name }) => name === blow.target)?.exit;
  const same = blows.find((other) =>
    (['fighter', 'target', 'main', 'signal'] as const).every((key) => other[key] === blow[key]),
  );
  // A blow at the dead must not take the place of the one that killed.
  if (exit && (same || (blow.t > exit.t + DRAW_SECONDS && !isReadLate(blow, exit)))) return blows;
  return [
    ...blows.filter((other) => other !== same),
    { ...blow, first: same?.first ?? blow.t, count: (same?.count ?? 0) + 1 },
  ];
}

function noted(fighter: FighterState, event: Timed<FighterEvent>): Partial<FighterState> {
  return append(fighter, { kind: 'note', t: event.t, text: noteOf(event) ?? '' });
}

function reduceFighter(fighter: FighterState, event: Timed<FighterEvent>): Partial<FighterState> {
  const { t } = event;
  if (event.type === 'evidence') return { evidence: event.text };
  if (event.type === 'restored') {
    return {
      restored: event.files,
      ...noted(fighter, event),
    };
  }
  // What a dying fighter still says changes nothing, but a reply that was under way has been paid for.
  if (fighter.end) return event.type === 'reply' ? spend(fighter, event) : {};

  switch (event.type) {
    case 'ready':
      return { ready: true };
    case 'report':
      return {
        report: event,
        turnEnd: fighter.turnEnd ?? (['done', 'error'].includes(event.state) ? { t, background: 0 } : null),
      };
    case 'turn-end':
      return { turnEnd: { t, background: event.background } };
    case 'ask':
      return { asked: event.text };
    case 'sight':
      return { sight: event };
    case 'stall': {
      if (!event.stall) return { stall: null };
      const { seconds, ...stall } = event.stall;
      return { stall: { ...stall, since: t - seconds } };
    }
    case 'takeover':
      return { isHeld: event.held };
    case 'termios':
      return {};
    case 'command':
      return {
        ...append(fighter, { kind: 'command', t, id: event.id, text: event.text, ended: null }),
        commands: fighter.commands + 1,
        asked: null,
        activeAt: t,
      };
    case 'command-end':
      return { feed: fighter.feed.map((e) => (e.kind === 'command' && e.id === event.id ? end(e, t, event.ok) : e)) };
    case 'request':
      if (!event.main) return {};
      return {
        openRequests: fighter.openRequests + 1,
        model: fighter.hasBeenAnswered ? fighter.model : (event.model ?? fighter.model),
        requestedAt: fighter.openRequests > 0 ? fighter.requestedAt : t,
        firstRequestAt: fighter.firstRequestAt ?? t,
        turnEnd: null,
        leftovers: null,
      };
    case 'retry':
      return {
        ...noted(fighter, event),
        lostSeconds: fighter.lostSeconds + event.seconds,
        apiTrouble: { t: fighter.apiTrouble?.t ?? t, cause: event.cause, retrying: true },
      };
    case 'reply':
      if (!event.main) return spend(fighter, event);
      return {
        ...spend(fighter, event),
        openRequests: Math.max(0, fighter.openRequests - 1),
        lastReply: event,
        apiTrouble: ['ok', 'dropped'].includes(event.outcome)
          ? null
          : { t: fighter.apiTrouble?.t ?? t, cause: event.text, retrying: false },
        hasBeenAnswered: fighter.hasBeenAnswered || event.outcome === 'ok',
        message: (event.outcome === 'ok' && event.text) || fighter.message,
        activeAt: t,
      };
    case 'answer':
    case 'refusal':
    case 'compaction':
      return noted(fighter, event);
    case 'poll': {
      const isBusy = (event.load?.cpu ?? 0) > RESTING_CPU;
      const activeAt = isBusy || event.output > (fighter.poll?.output ?? 0) ? t : fighter.activeAt;
      return { poll: { load: event.load, output: event.output }, activeAt, busyAt: isBusy ? t : fighter.busyAt };
    }
    case 'leftovers':
      return { leftovers: event.count };
    case 'stop':
      return { stopped: event.stopped ? t : null };
    case 'exit':
      return { exit: event };
    case 'end':
      return { end: event, stall: null, isHeld: false, feed: fighter.feed.map((entry) => end(entry, t, null)) };
  }
}

function spend(fighter: FighterState, { usage }: Extract<FighterEvent, { type: 'reply' }>): Partial<FighterState> {
  return usage ? { usage: addUsage(fighter.usage, usage) } : {};
}

function append(fighter: FighterState, entry: FeedEntry): Partial<FighterState> {
  return { feed: [...fighter.feed.slice(1 - FEED_LENGTH), entry] };
}

function end(entry: FeedEntry, t: number, ok: boolean | null): FeedEntry {
  if (entry.kind !== 'command') return entry;
  // A hook may tell that a command ended before the trace tells how.
  return { ...entry, ended: { t: entry.ended?.t ?? t, ok: entry.ended?.ok ?? ok } };
}

function reduceVerification(current: Verification | null, event: VerifierEvent): Verification {
  const verification = current ?? { passed: 0, failed: 0, line: '', outcome: null };
  switch (event.type) {
    case 'verify':
      return verification;
    case 'checks':
      return { ...verification, passed: event.passed, failed: event.failed, line: event.line };
    case 'score':
      return { ...verification, outcome: { score: event.score, problem: event.problem, needs: event.needs } };
  }
}
