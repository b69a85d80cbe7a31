import { join } from 'node:path';
import type { Venue } from '../arena/venue.ts';
import { HOME, type Mount, type Program, TASK, WORKSPACE } from '../model/arena.ts';
import { assignmentFor } from '../scenario/scenario.ts';
import { importScripts } from '../workspace/scripts.ts';
import type { Plan } from './plan.ts';

/** The program of the fighter in this seat, with its workspace, its home, its task and its own files. */
export async function furnish(venue: Venue, plan: Plan, seat: number, workspace: string): Promise<Program> {
  const fighter = plan.fighters[seat]!;
  const { task, solution } = assignmentFor(plan.scenario, seat);
  const roster = plan.fighters
    .map(({ name, program }) => `${name} ${program.argv[0]}\n`)
    .sort()
    .join('');
  const files = Object.entries({ ...fighter.files, [TASK]: task, '/battle/fighters': roster });
  const folder = venue.folder({ [`${HOME}/`]: '', ...Object.fromEntries(files) });
  const mounts: Mount[] = [
    { from: workspace, to: WORKSPACE, writable: true },
    { from: join(folder, HOME), to: HOME, writable: true },
    ...files.filter(([path]) => !path.startsWith(HOME)).map(([path]) => ({ from: join(folder, path), to: path })),
    ...fighter.program.mounts,
  ];
  if (fighter.kind === 'oracle' && solution)
    mounts.push({ from: await importScripts(venue, solution), to: '/solution' });
  const env = {
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    BATTLE_MODE: plan.scenario.mode,
    BATTLE_FIGHTER: fighter.name,
  };
  return { ...fighter.program, mounts, env: { ...env, ...fighter.program.env } };
}
