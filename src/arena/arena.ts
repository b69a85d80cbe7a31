import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Server } from 'node:net';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { CONTAINER } from '../input/paths.ts';
import { SYSTEM_PATH } from '../input/system.js';
import { GATEWAY_HOST, GATEWAY_PORT, HOME, type Mount, type Program, TOOLS, WORKSPACE } from '../model/arena.ts';
import { SandboxError } from './failure.ts';
import { closed, start } from './spawn.ts';
import { ARENA_ID, AS_ARENA_USER } from './user.ts';
import type { Venue } from './venue.ts';
import { masks, NODE, npmLinks, systemFiles, systemPrograms } from './view.ts';

const TMP_BYTES = String(2 * 2 ** 30);
const ENV = {
  PATH: `${NODE}/bin:${SYSTEM_PATH}:${TOOLS}/bin`,
  HOME,
  USER: 'fighter',
  SHELL: '/bin/bash',
  LANG: 'C.UTF-8',
  npm_config_update_notifier: 'false',
};

export const ENTER = `${TOOLS}/enter`;

/**
 * One process table, held open by an inert PID 1. Each program in it gets its own user, mount and network
 * namespaces. PID 1 reads a pipe from the monitor, so the arena ends with the monitor, however that ends.
 */
export class Arena {
  private constructor(
    private readonly venue: Venue,
    private readonly staged: string[],
    private readonly holder: ChildProcess,
    private readonly ended: Promise<void>,
    /** PID 1, as the host knows it. */
    readonly pid: number,
  ) {}

  /** Only the programs named here can enter later: their mounts are staged now. */
  static async open(venue: Venue, programs: Program[]): Promise<Arena> {
    const mounts = [...venue.mounts, ...programs.flatMap((program) => program.mounts)];
    const staged = [...new Set(mounts.map(({ from }) => from))];
    const holder = start(holderCommand(staged), { stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
    const ended = closed(holder);
    const [info, errors] = [text(holder.stdio[3] as Readable), text(holder.stderr!)];

    // Its echo proves that PID 1 is running, and so that all its mounts are in place.
    holder.stdin!.on('error', () => {}).write('\n');
    if (!(await Promise.race([once(holder.stdout!, 'data'), ended]))) throw new SandboxError(await errors);
    const { 'child-pid': pid } = JSON.parse(await info) as { 'child-pid': number };
    return new Arena(venue, staged, holder, ended, pid);
  }

  /** The command that takes `program` inside, as far as the gate of container/enter. */
  command(program: Program, terminal: boolean): string[] {
    const mounts = [...this.venue.mounts, ...program.mounts];
    const bind = ({ from, to, writable }: Mount) => [
      writable ? '--bind' : '--ro-bind',
      `/stage/${this.staged.indexOf(from)}`,
      to,
    ];
    return [
      // Without --no-fork, nsenter would miss the death of a program that was stopped.
      ...['nsenter', '--target', String(this.pid), '--user', '--mount', '--pid', '--no-fork', '--preserve-credentials'],
      ...['bwrap', '--unshare-user', '--uid', '1000', '--gid', '1000', '--unshare-net', '--unshare-ipc'],
      ...['--unshare-uts', '--hostname', 'arena', '--unshare-cgroup-try', '--die-with-parent'],
      ...systemPrograms(),
      ...systemFiles(),
      ...['--bind', '/stage/proc', '/proc', '--dev', '/dev', '--size', TMP_BYTES, '--tmpfs', '/dev/shm'],
      ...['--remount-ro', '/dev', '--size', TMP_BYTES, '--tmpfs', '/tmp'],
      // Outer folders first, or they would cover what is mounted inside them.
      ...mounts.toSorted((a, b) => a.to.length - b.to.length).flatMap(bind),
      ...(mounts.some(({ to }) => to.endsWith('/npm')) ? npmLinks() : []),
      ...masks(this.venue.hidden, [{ from: '/usr', to: '/usr' }, ...this.venue.mounts]),
      ...['--remount-ro', '/', '--chdir', WORKSPACE, '--json-status-fd', '3', '--args', '5'],
      ...['--', '/usr/bin/setsid', ...(terminal ? ['--ctty'] : []), ENTER, program.check ?? '', ...program.argv],
    ];
  }

  /** For descriptor 5 of `command`. The values may be secret, and anyone on the host can read a command line. */
  environment(program: Program): string {
    const variables = Object.entries({ ...ENV, ...this.venue.env, ...program.env });
    return ['--clearenv', ...variables.flatMap((pair) => ['--setenv', ...pair])].map((arg) => `${arg}\0`).join('');
  }

  /** A socket that listens on the loopback of the process `pid`, which waits at its gate. */
  async listen(pid: number): Promise<Server> {
    const namespaces = [`--user=/proc/${this.pid}/ns/user`, `--net=/proc/${pid}/ns/net`, '--preserve-credentials'];
    const script = [process.execPath, join(CONTAINER, 'listen.cjs'), String(GATEWAY_PORT), GATEWAY_HOST];
    const child = start(['nsenter', ...namespaces, ...script], { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    const errors = text(child.stderr!);
    const message = await Promise.race([once(child, 'message'), closed(child)]);
    if (!message) throw new SandboxError(await errors);
    return message[1] as Server;
  }

  /** When PID 1 ends, the kernel kills all else in its table, and waits for it. */
  async close(): Promise<void> {
    this.holder.stdin?.end();
    await this.ended;
  }
}

function holderCommand(staged: string[]): string[] {
  const view = [
    ...systemPrograms(),
    // The host's /proc is for bubblewrap itself, which sets a program up from outside the process table.
    ...['--ro-bind', '/etc', '/etc', '--dev-bind', '/dev', '/dev', '--bind', '/proc', '/proc', '--dir', '/tmp'],
    ...['--perms', '0755', '--dir', '/stage', '--dir', '/stage/proc'],
    ...staged.flatMap((from, index) => ['--bind', from, `/stage/${index}`]),
  ];
  const hold = [
    ...['--unshare-user', '--unshare-pid', '--as-pid-1', '--die-with-parent', '--proc', '/stage/proc'],
    // With SIGCHLD ignored, the kernel reaps the orphans that PID 1 inherits.
    ...['--info-fd', '3', '--', 'env', '--ignore-signal=CHLD', 'cat'],
  ];
  if (ARENA_ID === undefined) return ['bwrap', ...view, ...hold];

  // Root stages the mounts before it drops its id, which cannot reach below a folder such as root's home.
  return ['bwrap', ...view, '--', ...AS_ARENA_USER, 'bwrap', '--dev-bind', '/', '/', ...hold];
}
