import { join } from 'node:path';
import { Arena } from '../arena/arena.ts';
import { Venue } from '../arena/venue.ts';
import { HOME, type Mount, type Program, TASK, WORKSPACE } from '../model/arena.ts';
import type { Size } from '../model/battle.ts';
import { reserveFolder } from '../record/folder.ts';
import type { Verifier } from '../scenario/scenario.ts';
import { importScripts } from '../workspace/scripts.ts';
import { Corner } from './corner.ts';
import type { Journal } from './journal.ts';
import type { Plan, PlannedFighter } from './plan.ts';

const TERMINAL_ENV = { TERM: 'xterm-256color', COLORTERM: 'truecolor' };

/** All that a battle holds on the host. Each fighter waits at its gate: none has run anything yet. */
export interface Ground {
  venue: Venue;
  /** The starting files, which no fighter gets to change. */
  start: string;
  verifier: Verifier | null;
  corners: Corner[];
  /** Releases it all, in reverse order. */
  clear(): Promise<void>;
}

export async function layGround(plan: Plan, journal: Journal, size: Size): Promise<Ground> {
  const { scenario, mounts, env } = plan;
  const releases: (() => unknown)[] = [];
  const clear = async () => {
    for (const release of releases.splice(0).reverse()) await release();
  };
  try {
    releases.push(reserveFolder(plan.folder));
    const venue = new Venue({ mounts, env, hidden: [plan.folder, ...(scenario.folder ? [scenario.folder] : [])] });
    releases.push(() => venue.close());
    const start = scenario.workspace ? await venue.import(scenario.workspace, 'keep') : venue.folder();
    const given = scenario.verifier;
    const verifier = given && 'tests' in given ? { tests: await importScripts(venue, given.tests) } : given;

    const corners = await all(
      plan.fighters.map(async (fighter) => {
        const workspace = await venue.clone(start);
        const program = await furnish(venue, plan, fighter, workspace);
        const corner = new Corner(fighter, workspace, program, journal, size);
        releases.push(() => corner.stop());
        const arena = await Arena.open(venue, [program]);
        releases.push(() => arena.close());
        await corner.enter(arena, plan.traced);
        return corner;
      }),
    );
    return { venue, start, verifier, corners, clear };
  } catch (error) {
    await clear();
    throw error;
  }
}

/** The fighter's program with its workspace, its home, the task and its own files. */
async function furnish(venue: Venue, { scenario }: Plan, fighter: PlannedFighter, workspace: string): Promise<Program> {
  const files = Object.entries({ ...fighter.files, [TASK]: scenario.task });
  const folder = venue.folder({ [`${HOME}/`]: '', ...Object.fromEntries(files) });
  const mounts: Mount[] = [
    { from: workspace, to: WORKSPACE, writable: true },
    { from: join(folder, HOME), to: HOME, writable: true },
    ...files.filter(([path]) => !path.startsWith(HOME)).map(([path]) => ({ from: join(folder, path), to: path })),
    ...fighter.program.mounts,
  ];
  if (fighter.kind === 'oracle' && scenario.solution) {
    mounts.push({ from: await importScripts(venue, scenario.solution), to: '/solution' });
  }
  return { ...fighter.program, mounts, env: { ...TERMINAL_ENV, ...fighter.program.env } };
}

/** As Promise.all, but a failure waits for the rest, so that nothing is acquired after the clean-up. */
export async function all<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
