import type { FighterState, State } from './state.ts';

const STUCK_SECONDS = 60;

export type Status =
  | { is: 'starting' | 'ready' | 'working' | 'done' | 'out' }
  | { is: 'waiting'; on: string; prompt: string; since: number }
  | { is: 'stuck'; since: number };

/** A still screen alone means nothing: it is neither ready nor finished. */
export function statusOf(state: State, fighter: FighterState, now: number): Status {
  const { end, report, reading } = fighter;
  if (end) return { is: end.end === 'done' || end.end === 'exited' ? 'done' : 'out' };
  if (report?.state === 'blocked') {
    return { is: 'waiting', on: report.kind ?? 'a person', prompt: report.message ?? '', since: report.t };
  }
  if (reading) return { is: 'waiting', on: 'input', prompt: reading.prompt, since: reading.t };
  if (state.bell === null) return { is: fighter.ready ? 'ready' : 'starting' };
  if (fighter.openRequests === 0 && now - fighter.activeAt >= STUCK_SECONDS) {
    return { is: 'stuck', since: fighter.activeAt };
  }
  return { is: 'working' };
}
