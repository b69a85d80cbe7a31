import type { Server } from 'node:net';
import { HOME, type Mount, type Program } from '../model/arena.ts';
import { Arena } from './arena.ts';
import { enter } from './entrant.ts';
import type { Venue } from './venue.ts';

export interface Job extends Pick<Program, 'cwd' | 'imageEnv'> {
  script: string;
  args?: string[];
  mounts: Mount[];
  /** The default is an empty one, unless `mounts` has it. */
  home?: string;
  env?: Record<string, string>;
  seconds: number;
  onOutput?: (chunk: Buffer) => void;
  signal?: AbortSignal;
  /** Opens a gateway on the listener. Without one the job has no way out at all. */
  serve?: (listener: Server) => Promise<{ close(): void }>;
}

/** Runs a script to its end in a fresh arena. The exit code is null if it ran out of time or was called off. */
export async function runJob(venue: Venue, job: Job): Promise<number | null> {
  const home = job.mounts.some(({ to }) => to === HOME)
    ? []
    : [{ from: job.home ?? venue.folder(), to: HOME, writable: true }];
  const argv = ['/bin/bash', '-c', job.script, 'bash', ...(job.args ?? [])];
  const program = { argv, mounts: [...home, ...job.mounts], env: job.env ?? {}, cwd: job.cwd, imageEnv: job.imageEnv };
  const arena = await Arena.open(venue, [program]);
  let gateway: { close(): void } | undefined;
  let calledOff = false;
  const callOff = () => {
    calledOff = true;
    void arena.close();
  };
  const timer = setTimeout(callOff, job.seconds * 1000);
  try {
    const entrant = await enter(arena, program);
    entrant.output?.on('data', job.onOutput ?? (() => {}));
    gateway = await job.serve?.(await arena.listen(entrant.pid));
    job.signal?.addEventListener('abort', callOff);
    if (job.signal?.aborted) callOff();
    else entrant.release();
    const code = await entrant.exitCode;
    const finished = !calledOff;
    await Promise.all([arena.close(), entrant.gone]);
    return finished ? code : null;
  } finally {
    clearTimeout(timer);
    gateway?.close();
    job.signal?.removeEventListener('abort', callOff);
    await arena.close();
  }
}
