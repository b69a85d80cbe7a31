import { findReader } from '../arena/readers.ts';
import type { Corner } from './corner.ts';

/** Each poll runs `ps` over the whole host. */
const POLL_MS = 2000;
const FIRST_POLL_MS = 500;
const LOOK_MS = 500;

/** Watches the fighters' processes from outside. Returns the function that stops it. */
export function watchProcesses(corners: Corner[]): () => void {
  const live = () => corners.filter(({ occupant, state }) => occupant && !state.end);
  let isOver = false;

  async function poll(): Promise<void> {
    const { pollLoads } = await import('../arena/poll.ts');
    const polled = live();
    const loads = polled.length > 0 ? await pollLoads(polled.map(({ occupant }) => occupant!)) : [];
    if (isOver) return;
    for (const [index, corner] of polled.entries()) {
      corner.observe({ type: 'poll', load: loads[index] ?? null, output: corner.outputBytes });
    }
    polling = setTimeout(() => void poll(), POLL_MS);
  }

  const outputAtLastLook = new Map<Corner, number>();
  function look(corner: Corner): void {
    const isStill = outputAtLastLook.get(corner) === corner.outputBytes;
    outputAtLastLook.set(corner, corner.outputBytes);
    // An agent listens to its terminal all the time, and says for itself when it needs a person.
    const isReading = isStill && !corner.state.agent && findReader(corner.occupant!.pid, true) !== undefined;
    if (isReading === (corner.state.reading !== null)) return;
    corner.observe({ type: 'reading', prompt: isReading ? corner.terminal.prompt() : null });
  }

  let polling = setTimeout(() => void poll(), FIRST_POLL_MS);
  const looking = setInterval(() => live().forEach(look), LOOK_MS);
  return () => {
    isOver = true;
    clearTimeout(polling);
    clearInterval(looking);
  };
}
