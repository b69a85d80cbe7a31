import { setTimeout as sleep } from 'node:timers/promises';
import { programOf, statusField } from '../arena/proc.ts';
import type { Corner } from './corner.ts';
import type { Journal } from './journal.ts';
import { Lookout } from './sight.ts';

/** Each poll runs `ps` over the whole host. A duel, which is about processes, polls twice as often. */
const POLL_MS = 2000;
const FIRST_POLL_MS = 500;
const LOOK_MS = 400;
const STOPPED_LOOK_MS = 20;
/** The rules ask only whether there are any, and to count thousands would hold the monitor up. */
const MAX_LEFTOVERS = 20;

/** Watches the fighters' processes from outside. Returns the function that stops it. */
export function watchProcesses(corners: Corner[], journal: Journal): () => void {
  const { mode } = journal.state.battle;
  const isLive = ({ occupant, state }: Corner) => occupant && !state.end;
  let isOver = false;

  async function poll(): Promise<void> {
    const { pollLoads } = await import('../arena/poll.ts');
    const polled = corners.filter(isLive);
    const loads = polled.length > 0 ? await pollLoads(polled.map(({ occupant }) => occupant!)) : [];
    if (isOver) return;
    for (const [index, { observe, line }] of polled.entries())
      observe({ type: 'poll', load: loads[index] ?? null, output: line.outputBytes });
    polling = setTimeout(() => void poll(), mode === 'duel' ? POLL_MS / 2 : POLL_MS);
  }

  let polling = setTimeout(() => void poll(), FIRST_POLL_MS);
  const timers = corners.flatMap((corner) => {
    const lookout = new Lookout(corner);
    const every = (ms: number, look: () => void) => setInterval(() => isLive(corner) && look(), ms);
    return [
      every(LOOK_MS, () => lookout.look()),
      mode === 'duel' ? every(LOOK_MS, () => countLeftovers(corner)) : undefined,
    ];
  });
  const stopped = new Set<Corner>();
  const stopListening = journal.listen((event) => {
    const corner = event.type === 'stop' && event.stopped && corners.find(({ name }) => name === event.fighter);
    if (corner && !stopped.has(corner)) void awaitResume(corner).then(() => stopped.delete(corner));
    if (corner) stopped.add(corner);
  });
  return () => {
    isOver = true;
    stopListening();
    clearTimeout(polling);
    timers.forEach(clearInterval);
  };
}

/** The trace tells of a stop, but not of its end where the process blocks SIGCONT. */
async function awaitResume(corner: Corner): Promise<void> {
  do await sleep(STOPPED_LOOK_MS, undefined, { ref: false });
  while (!corner.isOver && !/^[RSD]/.test(statusField(corner.occupant!.pid, 'State') ?? ''));
  if (!corner.isOver) corner.observe({ type: 'stop', stopped: false });
}

/** An agent keeps helpers of its own running. They are the programs of its own package. */
function countLeftovers({ state, occupant, observe, fighter }: Corner): void {
  if (!state.agent || state.openRequests > 0) return;
  const isOwn = (pid: number) => fighter.program.mounts.some(({ to }) => programOf(pid).startsWith(to));
  const isDead = (pid: number) => statusField(pid, 'State')?.startsWith('Z');
  let count = 0;
  for (const pid of occupant!.processes()) if (!isOwn(pid) && !isDead(pid) && ++count === MAX_LEFTOVERS) break;
  if (count !== state.leftovers) observe({ type: 'leftovers', count });
}
