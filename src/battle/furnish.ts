import { join } from 'node:path';
import type { Venue } from '../arena/venue.ts';
import { briefingFor } from '../fighters/briefing.ts';
import type { Fighter, Files } from '../fighters/fighter.ts';
import { HOME, type Mount, type Program, TASK } from '../model/arena.ts';
import { placeOf, type Work } from '../workspace/root.ts';
import { homeFrom, readTop, type Start } from '../workspace/start.ts';

export interface Room {
  task: string;
  work: Work;
  files: Files;
}

/** A fighter's program with its workspace, its home, its task and its own files. */
export async function furnish(venue: Venue, start: Start, fighter: Fighter, room: Room): Promise<Program> {
  const briefing = fighter.agent && briefingFor(fighter.agent, readTop(room.work));
  const place = placeOf(start.root, room.work);
  const inImage = start.root && fighter.agent?.inImage(start.root.cwd);
  const files = Object.entries({ ...fighter.files, ...inImage?.files, ...briefing, ...room.files, [TASK]: room.task });
  const isOwn = ([path]: [string, unknown]) => path.startsWith(`${HOME}/`);
  const own = files.filter(isOwn).map(([path, content]) => [path.slice(HOME.length + 1), content] as const);
  const fixed = files.filter((file) => !isOwn(file));
  const folder = venue.folder(Object.fromEntries(fixed));
  const mounts: Mount[] = [
    ...place.mounts,
    { from: await homeFrom(venue, start, Object.fromEntries(own)), to: HOME, writable: true },
    ...fixed.map(([path]) => ({ from: join(folder, path), to: path })),
    ...fighter.program.mounts,
  ];
  return { ...fighter.program, ...place, mounts, env: { ...inImage?.env, ...fighter.program.env } };
}
