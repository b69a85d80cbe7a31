import type { ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Duplex, Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Program } from '../model/arena.ts';
import type { Arena } from './arena.ts';
import { LaunchError, SandboxError } from './failure.ts';
import { environmentOptions } from './sandbox.ts';
import { childPid, closed, start } from './spawn.ts';
import { ARENA_ID } from './user.ts';

const RETRY_MS = 20;

export interface Wiring {
  /** A PTY's slave. Without one the program gets no input, and its output comes as `output`. */
  terminal?: number;
  /** A tracer to run the whole chain under, and a reader that returns whether a line of errors was the tracer's. */
  tracer?: { command: string[]; read: (line: string) => boolean };
}

/** A program inside an arena. It waits at its gate until it is released. */
export interface Entrant {
  /** Resolves at the gate, with its pid as its bubblewrap knows it. */
  arrived: Promise<number>;
  /** The first process of the chain: the tracer, if there is one. */
  outerPid: number;
  output: Readable | null;
  /** bubblewrap's account, in which a death by signal is 128 plus its number. */
  exitCode: Promise<number | null>;
  /** Resolves when the chain is gone and all its output has been read. */
  gone: Promise<void>;
  release(): void;
}

export function enter(arena: Arena, program: Program, { terminal, tracer }: Wiring = {}): Entrant {
  const environment = environmentOptions(arena.venue, program);
  const child = start([...(tracer?.command ?? []), ...arena.command(program, terminal !== undefined)], {
    stdio: [terminal ?? 'ignore', terminal ?? 'pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
    uid: ARENA_ID,
    gid: ARENA_ID,
  });
  const gone = closed(child);
  const [status, gate, args] = pipesOf(child);
  args.end(environment);

  const errors: string[] = [];
  createInterface(child.stderr!).on('line', (line) => {
    if (!tracer?.read(line) && errors.length < 10) errors.push(line);
  });
  const [pid, exitCode] = [childPid(status), exitCodeOf(status)];
  const atGate = new Promise((resolve) => gate.once('data', resolve));
  async function arrive(): Promise<number> {
    if (await Promise.race([atGate, gone])) return (await pid)!;
    const output = errors.join('\n');
    throw !output || /^(bwrap|nsenter|strace|setsid):/m.test(output)
      ? new SandboxError(output)
      : new LaunchError(output);
  }
  const release = () => void gate.end('\n');
  return { arrived: arrive(), outerPid: child.pid!, output: child.stdout, exitCode, gone, release };
}

/** Strikes again and again until the chain is gone, since a strike can come before or between its processes. */
export async function strikeUntilGone({ gone }: Entrant, strike: () => void): Promise<void> {
  // Once the chain is gone, its pids may be a stranger's, so that is asked first.
  const isGone = gone.then(() => true);
  for (let wait = 0; !(await Promise.race([isGone, sleep(wait, false, { ref: false })])); wait = RETRY_MS) strike();
}

function pipesOf(child: ChildProcess): [Readable, Duplex, Writable] {
  const pipes = child.stdio.slice(3) as [Duplex, Duplex, Duplex];
  // A write fails only if the chain has ended, which `gone` tells.
  for (const pipe of pipes) pipe.on('error', () => {}).resume();
  return pipes;
}

function exitCodeOf(status: Readable): Promise<number | null> {
  return new Promise((resolve) => {
    status.on('data', (chunk: Buffer) => {
      const match = /"exit-code": (\d+)/.exec(chunk.toString());
      if (match) resolve(Number(match[1]));
    });
    status.on('close', () => resolve(null));
  });
}
