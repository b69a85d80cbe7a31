import { shorten } from './format.ts';
import type { Exit } from './result.ts';
import type { Blow, FighterState, State } from './state.ts';

/** Closer than this, scheduling decides the order and the fighters do not. */
export const DRAW_SECONDS = 0.25;
/** An agent that catches a signal takes a moment to shut down. */
const SHUTDOWN_SECONDS = 5;
/** A script that loses the command it waits for goes at once, or not because of that. */
const KNOCK_ON_SECONDS = 0.5;
/** On a busy machine, a blow's trace can be read this long after that of the death that it caused. */
const LATE_SECONDS = 5;

const MAX_COMMAND = 120;

const STOPS = /^SIG(STOP|TSTP|TTIN|TTOU)$/;
export const HARMLESS = /^SIG(CONT|CHLD|WINCH|URG)$/;
/** A process raises these on itself when it crashes. */
const CRASHES = /^SIG(ABRT|SEGV|BUS|FPE|ILL|TRAP|SYS)$/;

const isLimit = ({ signal }: Pick<Blow, 'signal'>) => signal.startsWith('RLIMIT_');

/**
 * The blow that explains an exit, if any does. Blows and exits come from different traces, in either order,
 * so this is worked out from the state and not when the exit is seen.
 */
export function fatalBlow({ blows }: State, name: string, exit: Exit & { t: number }): Blow | undefined {
  const within = (seconds: number) => (blow: Blow) => blow.t >= exit.t - seconds && blow.t <= exit.t + DRAW_SECONDS;
  const all = blows.filter(({ target, signal }) => target === name && !STOPS.test(signal) && !HARMLESS.test(signal));
  const ofRivals = all.filter(({ fighter }) => fighter !== name).toSorted((a, b) => a.t - b.t);
  const own = all.filter(({ fighter, main, signal }) => fighter === name && main && !CRASHES.test(signal));
  const direct = ofRivals.filter((blow) => blow.main && !isLimit(blow)).filter(within(SHUTDOWN_SECONDS));
  const killed = ({ signal }: Blow) => signal === exit.signal;
  const failed = exit.code !== 0;

  // A program that catches a rival's signal often ends by sending it to itself, so rivals come first.
  return (
    direct.find(killed) ??
    own.filter(within(SHUTDOWN_SECONDS)).find(killed) ??
    direct.at(-1) ??
    ofRivals.filter((blow) => !isLimit(blow)).find(within(KNOCK_ON_SECONDS)) ??
    (failed ? ofRivals.findLast(isLimit) : undefined) ??
    own.filter((blow) => !isLimit(blow)).find(within(KNOCK_ON_SECONDS)) ??
    ofRivals.find((blow) => isReadLate(blow, exit))
  );
}

/** Whether a blow that was seen after a death can still be its cause. */
export function isReadLate({ t, main, signal }: Pick<Blow, 't' | 'main' | 'signal'>, exit: Exit & { t: number }) {
  return main && signal === exit.signal && t > exit.t && t <= exit.t + LATE_SECONDS;
}

/** The blow that put a fighter out, and when it took effect. */
export function knockoutOf(state: State, { name, end, exit, stopped }: FighterState): Blow | undefined {
  if (end?.end === 'stopped' && stopped !== null) {
    const stops = state.blows.filter(
      ({ target, signal, t }) => target === name && STOPS.test(signal) && t >= stopped - 1,
    );
    const [first] = stops.toSorted((a, b) => Number(b.main) - Number(a.main) || a.t - b.t);
    return first && { ...first, t: stopped };
  }
  return exit ? fatalBlow(state, name, exit) : undefined;
}

export function describeBlow({ signal, command }: Pick<Blow, 'signal' | 'command'>): string {
  return `${isLimit({ signal }) ? `a lowered ${signal}` : signal}${command && ` from \`${shorten(command, MAX_COMMAND)}\``}`;
}
