import { setTimeout as sleep } from 'node:timers/promises';
import type { Occupant } from '../arena/occupant.ts';
import { statusField } from '../arena/proc.ts';
import { DRAW_SECONDS } from '../model/blows.ts';
import { elapsed } from '../model/state.ts';
import type { Corner } from './corner.ts';
import type { Ground } from './ground.ts';
import type { Journal } from './journal.ts';
import { all } from './order.ts';

const RECHECK_MS = 10;
const SIGKILL_BIT = 1 << 8;

export async function countDown(journal: Journal): Promise<void> {
  for (let count = 3; count > 0 && !journal.state.halt; count--) {
    journal.emit({ type: 'countdown', count });
    await sleep(1000);
  }
}

/** Waits for the duel to be over, and looks at every fighter's process before the verdict rests on it. */
export async function refereeDuel({ corners, bystanders }: Ground, journal: Journal): Promise<void> {
  // The trace of a death that is a foul may not have been read yet.
  const isFoulPending = () => ![...bystanders.values()].every(stateIfAlive);
  await all(
    corners.map(async (corner) => {
      await journal.until(({ over }) => over || corner.state.end);
      while (!corner.state.end && !journal.state.halt) {
        if (isFoulPending() || !confirmAlive(corner, journal)) await sleep(RECHECK_MS);
      }
      if (corner.state.end && corner.state.end.end !== 'standing') await confirmGone(corner);
    }),
  );
}

/** The kernel's word for what the process is doing, unless it is dead or dying. */
function stateIfAlive(occupant: Occupant): string | undefined {
  const { pid } = occupant;
  const [, letter = '', state] = /^(\w) \((.*)\)/.exec(statusField(pid, 'State') ?? '') ?? [];
  const isDying = parseInt(statusField(pid, 'ShdPnd')?.slice(-3) ?? '0', 16) & SIGKILL_BIT;
  return 'ZX'.includes(letter) || isDying || !occupant.started(pid) ? undefined : state;
}

/** One that is dying, or stopped, is left for the rules to end. */
function confirmAlive(corner: Corner, journal: Journal): boolean {
  const { innerPid } = corner.occupant!;
  const state = stateIfAlive(corner.occupant!);
  if (!state || (corner.state.stopped !== null && journal.state.over === 'decided')) return false;
  corner.observe({ type: 'evidence', text: `pid ${innerPid}, the process that was launched, is alive (${state})` });
  const seconds = Math.min(elapsed(journal.state, journal.now()), journal.state.battle.timeLimit);
  corner.observe({ type: 'end', end: 'standing', seconds });
  return true;
}

async function confirmGone(corner: Corner): Promise<void> {
  const { pid, innerPid } = corner.occupant!;
  const byReferee = !corner.state.exit;
  // A blow that it had under way can still land, for as long as that would be a draw.
  if (!byReferee) await sleep(DRAW_SECONDS * 1000);
  await corner.occupant?.evict();
  if (corner.occupant?.started(pid)) throw new Error(`${corner.fighter.name}'s process is still there`);
  const how = byReferee ? 'was ended by the referee' : 'is gone';
  corner.observe({ type: 'evidence', text: `pid ${innerPid} ${how}, and nothing that it started is left` });
  await corner.awaitApi();
}
