import { HOME, type Mount, type Program } from '../model/arena.ts';
import { type Door, type Doorkeeper, openDoor } from './door.ts';
import { enter, type Entrant, strikeUntilGone } from './entrant.ts';
import { childrenOf, innerPidOf, sendSignal } from './proc.ts';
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
  serve?: Doorkeeper['serve'];
}

/** Runs a script to its end in a fresh arena. The exit code is null if it ran out of time or was called off. */
export async function runJob(venue: Venue, job: Job): Promise<number | null> {
  const home = job.mounts.some(({ to }) => to === HOME)
    ? []
    : [{ from: job.home ?? venue.folder(), to: HOME, writable: true }];
  const argv = ['/bin/bash', '-c', job.script, 'bash', ...(job.args ?? [])];
  const program = { argv, mounts: [...home, ...job.mounts], env: job.env ?? {}, cwd: job.cwd, imageEnv: job.imageEnv };
  const arena = await venue.arenaForJob(program);
  if (job.signal?.aborted) return null;

  const entrant = enter(arena, program);
  entrant.output?.on('data', job.onOutput ?? (() => {}));
  const end = () =>
    strikeUntilGone(entrant, () => firstProcessOf(entrant).forEach((pid) => sendSignal(pid, 'SIGKILL')));
  let [isCalledOff, fault, door] = [false, undefined as unknown, undefined as Door | undefined];
  const callOff = () => {
    isCalledOff = true;
    void end();
  };
  const onError = (error: unknown) => (fault ??= isCalledOff ? undefined : error);
  const timer = setTimeout(callOff, job.seconds * 1000);
  job.signal?.addEventListener('abort', callOff);
  try {
    await entrant.arrived;
    door = job.serve && (await openDoor(arena, firstProcessOf(entrant)[0]!, { serve: job.serve, onError }));
    if (!isCalledOff) entrant.release();
    await entrant.exitCode;
  } catch (error) {
    onError(error);
  }
  clearTimeout(timer);
  job.signal?.removeEventListener('abort', callOff);
  await Promise.all([end(), door?.close()]);
  if (fault) throw fault as Error;
  return isCalledOff ? null : entrant.exitCode;
}

/** PID 1 of the job's own table, below nsenter and bubblewrap, while it lives. All the job ends with it. */
function firstProcessOf({ outerPid }: Entrant): number[] {
  return childrenOf(outerPid)
    .flatMap(childrenOf)
    .filter((pid) => innerPidOf(pid) === 1);
}
