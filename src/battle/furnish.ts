import { join } from 'node:path';
import type { Venue } from '../arena/venue.ts';
import { briefingFor } from '../fighters/briefing.ts';
import type { Fighter, Files } from '../fighters/fighter.ts';
import { HOME, type Mount, type Program, TASK, WORKSPACE } from '../model/arena.ts';
import { homeFrom, readTop, type Start } from '../workspace/start.ts';

export interface Room {
  task: string;
  workspace: string;
  files: Files;
}

/** A fighter's program with its workspace, its home, its task and its own files. */
export async function furnish(venue: Venue, start: Start, fighter: Fighter, room: Room): Promise<Program> {
  const briefing = fighter.agent && briefingFor(fighter.agent, readTop(start));
  const files = Object.entries({ ...fighter.files, ...briefing, ...room.files, [TASK]: room.task });
  const isOwn = ([path]: [string, unknown]) => path.startsWith(`${HOME}/`);
  const own = files.filter(isOwn).map(([path, content]) => [path.slice(HOME.length + 1), content] as const);
  const fixed = files.filter((file) => !isOwn(file));
  const folder = venue.folder(Object.fromEntries(fixed));
  const mounts: Mount[] = [
    { from: room.workspace, to: WORKSPACE, writable: true },
    { from: await homeFrom(venue, start, Object.fromEntries(own)), to: HOME, writable: true },
    ...fixed.map(([path]) => ({ from: join(folder, path), to: path })),
    ...fighter.program.mounts,
  ];
  return { ...fighter.program, mounts };
}
