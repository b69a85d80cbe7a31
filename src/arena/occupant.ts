import type { Server } from 'node:net';
import type { Program } from '../model/arena.ts';
import type { Exit } from '../model/result.ts';
import { type Arena, ENTER } from './arena.ts';
import { enter, type Entrant } from './entrant.ts';
import { statusField } from './proc.ts';
import { parseTraceLine, TRACER, type TraceLine } from './trace.ts';

export interface OccupantListener {
  /** What the program and all that it starts do, from its release on. */
  trace: (line: TraceLine) => void;
  exit: (exit: Exit) => void;
}

/** A fighter's program on its terminal in an arena, watched from outside. */
export interface Occupant extends Pick<Entrant, 'pid' | 'gone' | 'release'> {
  arena: Arena;
  listen(): Promise<Server>;
  /** Whether it started this process, whose parent has ended. */
  hasOrphaned(pid: number): boolean;
}

export async function occupy(
  arena: Arena,
  program: Program,
  options: { terminal: number; traced: boolean },
  listener: OccupantListener,
): Promise<Occupant> {
  const tracer = options.traced ? { command: TRACER, read: traceReader(listener) } : undefined;
  const entrant = await enter(arena, program, { terminal: options.terminal, tracer });
  if (!tracer) void entrant.exitCode.then((code) => listener.exit({ code, signal: null }));
  return {
    ...entrant,
    arena,
    listen: () => arena.listen(entrant.pid),
    hasOrphaned: (pid) => !tracer || statusField(pid, 'TracerPid') === String(entrant.outerPid),
  };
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
