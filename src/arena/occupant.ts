import type { Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Program } from '../model/arena.ts';
import type { Exit } from '../model/result.ts';
import { type Arena, ENTER } from './arena.ts';
import { enter, type Entrant } from './entrant.ts';
import { attempt, descendantsOf, statusField } from './proc.ts';
import { parseTraceLine, type TraceLine } from './trace.ts';

const EVICT_RETRY_MS = 20;

export interface OccupantListener {
  /** What the program and all that it starts do, from its release on. */
  trace: (line: TraceLine) => void;
  exit: (exit: Exit) => void;
}

/** A program in an arena, watched from outside. */
export class Occupant {
  /** As the host knows it. */
  readonly pid: number;
  /** As the arena knows it. It is also the id of the program's process group. */
  readonly innerPid: number;
  private isGone = false;

  private constructor(
    readonly arena: Arena,
    private readonly entrant: Entrant,
    private readonly traced: boolean,
  ) {
    this.pid = entrant.pid;
    this.innerPid = Number(statusField(this.pid, 'NSpid')?.split('\t').at(-1));
    void entrant.gone.then(() => (this.isGone = true));
    entrant.output?.resume();
  }

  static async enter(
    arena: Arena,
    program: Program,
    { terminal, tracer }: { terminal?: number; tracer?: string[] },
    listener: OccupantListener,
  ): Promise<Occupant> {
    const entrant = await enter(arena, program, {
      terminal,
      tracer: tracer && { command: tracer, read: traceReader(listener) },
    });
    if (!tracer) void entrant.exitCode.then((code) => listener.exit({ code, signal: null }));
    return new Occupant(arena, entrant, tracer !== undefined);
  }

  release(): void {
    this.entrant.release();
  }

  listen(): Promise<Server> {
    return this.arena.listen(this.pid);
  }

  /** Whether a process of its arena is one that it started. No process can choose its tracer. */
  started(pid: number): boolean {
    return !this.traced || statusField(pid, 'TracerPid') === String(this.entrant.outerPid);
  }

  /** All its processes, orphans included. */
  processes(): number[] {
    return [this.pid, ...descendantsOf(this.pid), ...descendantsOf(this.arena.pid)].filter((pid) => this.started(pid));
  }

  /** Resolves when all its processes have ended, as they do when the arena closes. */
  get gone(): Promise<void> {
    return this.entrant.gone;
  }

  /** Ends its processes, and no others of the arena. */
  async evict(): Promise<void> {
    const signal = (pid: number, name: NodeJS.Signals) => attempt(() => process.kill(pid, name), false);
    while (!this.isGone) {
      // While their tracer is stopped, they cannot fork, and the pid of one that dies cannot go to a stranger.
      signal(this.entrant.outerPid, 'SIGSTOP');
      for (const pid of this.processes()) signal(pid, 'SIGKILL');
      signal(this.entrant.outerPid, 'SIGCONT');
      await Promise.race([this.gone, sleep(EVICT_RETRY_MS)]);
    }
  }
}

/** Skips the chain that sets the arena up. Only the trace tells SIGKILL from `exit 137`, so the exit comes from it. */
function traceReader(listener: OccupantListener): (text: string) => boolean {
  let main: number | undefined;
  let released = false;
  return (text) => {
    const line = parseTraceLine(text);
    if (!line) return false;
    if (main === undefined) {
      if (line.is === 'exec' && line.argv[0] === ENTER) main = line.pid;
      return true;
    }
    if (released) listener.trace(line);
    if (line.pid === main && line.is === 'exec') released = true;
    if (line.pid === main && line.is === 'exit') listener.exit(line.exit);
    return true;
  };
}
