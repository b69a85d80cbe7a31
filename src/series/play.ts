import { LiveBattle } from '../battle/battle.ts';
import type { Plan } from '../battle/plan.ts';

/** Plays one battle with no screen of its own. If the signal comes before it has begun, there is no record. */
export async function playPlan(plan: Plan, signal: AbortSignal, onBegin: (battle: LiveBattle) => void): Promise<void> {
  const battle = await LiveBattle.prepare(plan, signal);
  if (signal.aborted) return battle.cancel();
  const abort = () => battle.abort(typeof signal.reason === 'string' ? signal.reason : 'interrupted');
  signal.addEventListener('abort', abort);
  onBegin(battle);
  await battle.run().finally(() => signal.removeEventListener('abort', abort));
}
