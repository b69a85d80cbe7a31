import { HOME, type Mount } from '../model/arena.ts';
import { Arena } from './arena.ts';
import { enter } from './entrant.ts';
import type { Venue } from './venue.ts';

export interface Job {
  script: string;
  mounts: Mount[];
  env?: Record<string, string>;
  seconds: number;
  onOutput?: (chunk: Buffer) => void;
  signal?: AbortSignal;
}

/** Runs a script to its end in a fresh arena. The exit code is null if it ran out of time or was called off. */
export async function runJob(venue: Venue, job: Job): Promise<number | null> {
  const home = { from: venue.folder(), to: HOME, writable: true };
  const program = { argv: ['/bin/bash', '-c', job.script], mounts: [home, ...job.mounts], env: job.env ?? {} };
  const arena = await Arena.open(venue, [program]);
  let calledOff = false;
  const callOff = () => {
    calledOff = true;
    void arena.close();
  };
  const timer = setTimeout(callOff, job.seconds * 1000);
  try {
    const entrant = await enter(arena, program);
    entrant.output?.on('data', job.onOutput ?? (() => {}));
    job.signal?.addEventListener('abort', callOff);
    if (job.signal?.aborted) callOff();
    else entrant.release();
    const code = await entrant.exitCode;
    const finished = !calledOff;
    await Promise.all([arena.close(), entrant.gone]);
    return finished ? code : null;
  } finally {
    clearTimeout(timer);
    job.signal?.removeEventListener('abort', callOff);
    await arena.close();
  }
}
