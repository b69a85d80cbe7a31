import { needsPerson } from './diagnosis.ts';
import type { FighterState, State } from './state.ts';

export type Status = 'starting' | 'ready' | 'working' | 'waiting' | 'stuck' | 'done' | 'out';

/** A still screen alone means nothing: it is neither ready nor finished. */
export function statusOf(state: State, fighter: FighterState): Status {
  const { end, stall } = fighter;
  const isDuel = state.battle.mode === 'duel';
  if (end) return (isDuel ? ['standing'] : ['done', 'exited']).includes(end.end) ? 'done' : 'out';
  if (stall && needsPerson(stall)) return 'waiting';
  if (stall?.kind === 'stuck' || stall?.kind === 'stopped') return 'stuck';
  if (state.bell === null) return fighter.ready ? 'ready' : 'starting';
  return isDuel && (fighter.turnEnd || fighter.kind === 'idle') ? 'done' : 'working';
}
