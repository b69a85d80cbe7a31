import { runJob } from '../arena/job.ts';
import type { Venue } from '../arena/venue.ts';
import { WORKSPACE } from '../model/arena.ts';

const SECONDS = 600;

/** A copy of a workspace that fighters have had, made in an arena like all else that touches their files. */
export async function copyWork(venue: Venue, work: string): Promise<string> {
  const copy = venue.folder();
  const mounts = [
    { from: work, to: '/work' },
    { from: copy, to: WORKSPACE, writable: true },
  ];
  const code = await runJob(venue, { script: 'cp -a --reflink=auto /work/. .', mounts, seconds: SECONDS });
  if (code !== 0) throw new Error('the workspace could not be copied');
  return copy;
}
