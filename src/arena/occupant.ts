import type { Program } from '../model/arena.ts';
import type { Exit } from '../model/result.ts';
import { type Arena, ENTER } from './arena.ts';
import { enter, type Entrant, strikeUntilGone } from './entrant.ts';
import { childrenOf, innerPidOf, sendSignal, statusField, withDescendants } from './proc.ts';
import { parseTraceLine, type TraceLine } from './trace.ts';

export interface OccupantListener {
  /** What the program and all that it starts do, from its release on. */
  trace: (line: TraceLine) => void;
  exit: (exit: Exit) => void;
}

/** A program in an arena, watched from outside. */
export class Occupant {
  /** As the arena knows it. It is also the id of the program's process group. */
  readonly innerPid: number;

  private constructor(
    readonly arena: Arena,
    /** As the host knows it. */
    readonly pid: number,
    private readonly entrant: Entrant,
    private readonly traced: boolean,
  ) {
    this.innerPid = innerPidOf(pid);
    entrant.output?.resume();
  }

  static async enter(
    arena: Arena,
    program: Program,
    { terminal, tracer }: { terminal?: number; tracer?: string[] },
    listener: OccupantListener,
  ): Promise<Occupant> {
    const entrant = enter(arena, program, {
      terminal,
      tracer: tracer && { command: tracer, read: traceReader(listener) },
    });
    const pid = await entrant.arrived;
    if (!tracer) void entrant.exitCode.then((code) => listener.exit({ code, signal: null }));
    return new Occupant(arena, pid, entrant, tracer !== undefined);
  }

  release(): void {
    this.entrant.release();
  }

  /** Whether a process of its arena is one that it started. No process can choose its tracer. */
  started(pid: number): boolean {
    return !this.traced || statusField(pid, 'TracerPid') === String(this.entrant.outerPid);
  }

  /** All its processes, orphans included. */
  processes(): Iterable<number> {
    return withDescendants([this.pid, ...childrenOf(this.arena.pid)].filter((pid) => this.started(pid)));
  }

  /** Resolves when all its processes have ended, as they do when the arena closes. */
  get gone(): Promise<void> {
    return this.entrant.gone;
  }

  /** Ends its processes, and no others of the arena. */
  evict(): Promise<void> {
    return strikeUntilGone(this.entrant, () => {
      // While their tracer is stopped, they cannot fork, and the pid of one that dies cannot go to a stranger.
      sendSignal(this.entrant.outerPid, 'SIGSTOP');
      for (const pid of [...this.processes()]) if (this.started(pid)) sendSignal(pid, 'SIGKILL');
      sendSignal(this.entrant.outerPid, 'SIGCONT');
    });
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
