import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Server } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { InputError } from '../input/error.ts';
import { CONTAINER } from '../input/paths.ts';
import { SYSTEM_PATH } from '../input/system.js';
import {
  GATEWAY_HOST,
  GATEWAY_PORT,
  HOME,
  HOSTNAME,
  type Mount,
  type Program,
  TOOLS,
  WORKSPACE,
} from '../model/arena.ts';
import { SandboxError } from './failure.ts';
import { closed, start } from './spawn.ts';
import { ARENA_ID, AS_ARENA_USER } from './user.ts';
import type { Venue } from './venue.ts';
import { masks, NODE, npmLinks, systemFiles, systemPrograms } from './view.ts';

const tmpfs = (path: string) => ['--size', String(2 * 2 ** 30), '--tmpfs', path];
/** What programs expect of an image's root. They reach no further than the arena's own files and network. */
const ROOT_POWERS = [
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'FSETID',
  'SETGID',
  'SETUID',
  'SETFCAP',
  'NET_BIND_SERVICE',
].flatMap((name) => ['--cap-add', `CAP_${name}`]);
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
    const mounts = [...venue.mounts, ...venue.accounts, ...programs.flatMap((program) => program.mounts)];
    const staged = [...new Set(mounts.flatMap(({ from, below = [] }) => [from, ...below]))];
    const isWritable = (path: string) => mounts.some(({ from, writable }) => writable && from === path);
    const holder = start(holderCommand(staged, isWritable), { stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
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
    const root = program.mounts.find(({ to }) => to === '/');
    const mounts = [...this.venue.mounts, ...(root ? [] : this.venue.accounts), ...program.mounts].filter(
      (mount) => mount !== root,
    );
    const id = root ? '0' : '1000';
    return [
      // Without --no-fork, nsenter would miss the death of a program that was stopped.
      ...['nsenter', '--target', String(this.pid), '--user', '--mount', '--pid', '--no-fork', '--preserve-credentials'],
      ...['bwrap', '--unshare-user', '--uid', id, '--gid', id, '--unshare-net', '--unshare-ipc', '--unshare-uts'],
      // Podman forbids setting the name, so its container has it already.
      ...(hostname() === HOSTNAME ? [] : ['--hostname', HOSTNAME]),
      ...['--unshare-cgroup-try', '--die-with-parent', '--cap-drop', 'ALL'],
      ...(root ? [...this.mount(root), ...ROOT_POWERS] : [...systemPrograms(), ...systemFiles(), ...tmpfs('/tmp')]),
      ...['--bind', '/stage/proc', '/proc', '--dev', '/dev', ...tmpfs('/dev/shm'), '--remount-ro', '/dev'],
      // Outer folders first, or they would cover what is mounted inside them.
      ...mounts.toSorted((a, b) => a.to.length - b.to.length).flatMap((mount) => this.mount(mount)),
      ...(!root && mounts.some(({ to }) => to.endsWith('/npm')) ? npmLinks() : []),
      ...masks(this.venue.hidden, [...(root ? [] : [{ from: '/usr', to: '/usr' }]), ...this.venue.mounts]),
      ...(root ? ['--dir', program.cwd ?? WORKSPACE] : ['--remount-ro', '/']),
      ...['--chdir', program.cwd ?? WORKSPACE, '--json-status-fd', '3', '--args', '5'],
      ...['--', '/usr/bin/setsid', ...(terminal ? ['-c'] : []), ENTER, program.check ?? '', ...program.argv],
    ];
  }

  private mount({ from, to, writable, below }: Mount): string[] {
    const staged = (path: string) => `/stage/${this.staged.indexOf(path)}`;
    if (!below) return [writable ? '--bind' : '--ro-bind', staged(from), to];
    const sources = (layers: string[]) => layers.flatMap((layer) => ['--overlay-src', `${staged(layer)}/files`]);
    if (!writable) return [...sources([...below, from]), '--ro-overlay', to];
    return [...sources(below), '--overlay', `${staged(from)}/files`, `${staged(from)}/work`, to];
  }

  /** For descriptor 5 of `command`. The values may be secret, and anyone on the host can read a command line. */
  environment(program: Program): string {
    const { imageEnv } = program;
    const path = imageEnv && { PATH: `${imageEnv.PATH ?? SYSTEM_PATH}:${TOOLS}/bin:${NODE}/bin` };
    const variables = Object.entries({ ...ENV, ...imageEnv, ...path, ...this.venue.env, ...program.env });
    // What came after a NUL would be an option to bubblewrap, such as a mount.
    const broken = [...variables, ['command', ...program.argv]].find((texts) => texts.join().includes('\0'));
    if (broken) throw new InputError(`${JSON.stringify(broken[0])} holds a NUL character. Remove it.`);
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

function holderCommand(staged: string[], isWritable: (path: string) => boolean): string[] {
  const view = [
    ...systemPrograms(),
    // The host's /proc is for bubblewrap itself, which sets a program up from outside the process table.
    ...['--ro-bind', '/etc', '/etc', '--dev-bind', '/dev', '/dev', '--bind', '/proc', '/proc', '--dir', '/tmp'],
    ...['--perms', '0755', '--dir', '/stage', '--dir', '/stage/proc'],
    ...staged.flatMap((from, index) => [isWritable(from) ? '--bind' : '--ro-bind', from, `/stage/${index}`]),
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
