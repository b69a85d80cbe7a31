import { holdsMoreThan } from '../arena/memory.ts';
import { formatBytes } from '../model/format.ts';
import type { Corner } from './corner.ts';
import { keepLooking } from './looking.ts';

const LOOK_MS = 1000;

/** Ends a fighter that takes too much memory. It does not go by the process poll, which a fighter can make fail. */
export function watchMemory(corners: Corner[], limit: number): () => void {
  return keepLooking(LOOK_MS, async () => {
    for (const corner of corners) {
      if (corner.occupant && !corner.isOver && (await holdsMoreThan(corner.occupant, limit)))
        corner.exceed(`used more than ${formatBytes(limit)} of memory`);
    }
  });
}
