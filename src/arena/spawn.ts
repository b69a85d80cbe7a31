import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { SYSTEM_PATH } from '../input/system.js';

/** Starts a helper with none of the user's environment, in its own session so that Ctrl-C reaches only ptybout. */
export function start([program, ...args]: string[], options: SpawnOptions): ChildProcess {
  return spawn(program!, args, { cwd: '/', env: { PATH: SYSTEM_PATH }, detached: true, ...options });
}

/** Runs a script of ours on the host. It must not touch anything that a fighter wrote. */
export async function shell(script: string, ...args: string[]): Promise<void> {
  const child = start(['bash', '--norc', '-eo', 'pipefail', '-c', script, 'bash', ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const [errors] = await Promise.all([text(child.stderr!), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(errors.split('\n')[0]);
}

export function closed(child: ChildProcess): Promise<void> {
  return new Promise((resolve) => child.once('close', () => resolve()).once('error', () => resolve()));
}

/** The pid of bubblewrap's child as the host knows it, or undefined if it ended before it had one. */
export function childPid(info: Readable): Promise<number | undefined> {
  return new Promise((resolve) => {
    let seen = '';
    info.on('data', (chunk: Buffer) => {
      const match = /"child-pid": (\d+)\D/.exec((seen += chunk.toString()));
      if (match) resolve(Number(match[1]));
    });
    info.on('close', () => resolve(undefined));
  });
}
