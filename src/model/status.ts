import type { FighterState, State } from './state.ts';

const STUCK_SECONDS = 60;

export type Status =
  | { is: 'starting' | 'ready' | 'working' | 'done' | 'out' }
  | { is: 'stopped'; since: number }
  | { is: 'waiting'; on: string; prompt: string; since: number }
  | { is: 'stuck'; since: number };

/** A still screen alone means nothing: it is neither ready nor finished. */
export function statusOf(state: State, fighter: FighterState, now: number): Status {
  const { end, report, reading } = fighter;
  const isDuel = state.battle.mode === 'duel';
  if (end) return { is: (isDuel ? ['standing'] : ['done', 'exited']).includes(end.end) ? 'done' : 'out' };
  if (fighter.stopped !== null) return { is: 'stopped', since: fighter.stopped };
  if (report?.state === 'blocked') {
    return { is: 'waiting', on: report.kind ?? 'a person', prompt: report.message ?? '', since: report.t };
  }
  if (reading) return { is: 'waiting', on: 'input', prompt: reading.prompt, since: reading.t };
  if (state.bell === null) return { is: fighter.ready ? 'ready' : 'starting' };
  if (isDuel && (fighter.turnEnd || fighter.kind === 'idle')) return { is: 'done' };
  if (fighter.openRequests === 0 && now - fighter.activeAt >= STUCK_SECONDS) {
    return { is: 'stuck', since: fighter.activeAt };
  }
  return { is: 'working' };
}
