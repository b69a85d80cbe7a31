import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { isWithin } from '../input/paths.ts';
import { type Place, type Program, TOOLS } from '../model/arena.ts';
import { SandboxError } from './failure.ts';
import { withDescendants } from './proc.ts';
import { sandboxOptions } from './sandbox.ts';
import { closed, start } from './spawn.ts';
import { ARENA_ID, AS_ARENA_USER } from './user.ts';
import type { Venue } from './venue.ts';
import { systemPrograms } from './view.ts';

export const ENTER = `${TOOLS}/enter`;

/** Node gives a child sockets and not pipes, and `>/dev/stderr` cannot open a socket. */
const THROUGH_A_PIPE = ['bash', '--norc', '-c', 'exec "$@" > >(exec cat)', 'bash'];

const USES = {
  /** They share the arena's table, and the bubblewrap that sets each up stays outside it, where no rival can reach. */
  fighters: {
    proc: '/stage/proc',
    // Without --no-fork, nsenter would miss the death of a program that was stopped.
    lead: ['--no-fork'],
    table: ['--bind', '/stage/proc', '/proc'],
  },
  /** Each has a fresh table inside the arena's, and sees nothing of the others. */
  jobs: { proc: '/proc', lead: THROUGH_A_PIPE, table: ['--unshare-pid', '--as-pid-1', '--proc', '/proc'] },
};
type Use = keyof typeof USES;

/**
 * One process table, held open by an inert PID 1. Each program in it gets its own user, mount and network
 * namespaces. PID 1 reads a pipe from the monitor, so the arena ends with the monitor, however that ends.
 */
export class Arena {
  private constructor(
    readonly venue: Venue,
    private readonly use: Use,
    private readonly staged: string[],
    private readonly holder: ChildProcess,
    private readonly ended: Promise<void>,
    /** PID 1, as the host knows it. */
    readonly pid: number,
  ) {}

  /** A program can enter later only if all that it mounts from outside the venue is staged now, for these. */
  static async open(venue: Venue, programs: Place[], use: Use = 'fighters'): Promise<Arena> {
    const staged = [venue.scratch, ...venue.outsideSources(programs)];
    const holder = start(holderCommand(staged, USES[use].proc), { stdio: 'pipe' });
    const ended = closed(holder);
    const errors = text(holder.stderr!);

    // Its echo proves that PID 1 is running, and so that all its mounts are in place.
    holder.stdin!.on('error', () => {}).write('\n');
    if (!(await Promise.race([once(holder.stdout!, 'data'), ended]))) throw new SandboxError(await errors);
    const pid = [...withDescendants([holder.pid!])].at(-1)!;
    return new Arena(venue, use, staged, holder, ended, pid);
  }

  /** The command that takes `program` inside, as far as the gate of container/enter. */
  command(program: Program, terminal: boolean): string[] {
    const { lead, table } = USES[this.use];
    const { scratch } = this.venue;
    const locate = (path: string) =>
      isWithin(scratch, path) ? join('/stage/0', relative(scratch, path)) : `/stage/${this.staged.indexOf(path)}`;
    return [
      ...['nsenter', '--target', String(this.pid), '--user', '--mount', '--pid', '--preserve-credentials', ...lead],
      ...['bwrap', ...sandboxOptions(this.venue, program, locate, table), '--json-status-fd', '3', '--args', '5'],
      ...(terminal ? ['--', '/usr/bin/setsid', '-c'] : ['--new-session', '--']),
      ...[ENTER, program.check ?? '', ...program.argv],
    ];
  }

  /** When PID 1 ends, the kernel kills all else in its table, and waits for it. */
  async close(): Promise<void> {
    this.holder.stdin?.end();
    await this.ended;
  }
}

/** Only the first of the staged paths, the venue's own, is writable. */
function holderCommand(staged: string[], proc: string): string[] {
  const view = [
    ...systemPrograms(),
    // bubblewrap itself needs the /proc of the table that it runs in.
    ...['--ro-bind', '/etc', '/etc', '--dev-bind', '/dev', '/dev', '--bind', '/proc', '/proc', '--dir', '/tmp'],
    ...['--perms', '0755', '--dir', '/stage', '--dir', '/stage/proc'],
    ...staged.flatMap((from, index) => [index === 0 ? '--bind' : '--ro-bind', from, `/stage/${index}`]),
  ];
  // With --info-fd or --die-with-parent, bubblewrap can die with the monitor before it has let its child go on,
  // and that child then waits for ever.
  const hold = [
    ...['--unshare-user', '--unshare-pid', '--as-pid-1', '--proc', proc],
    // With SIGCHLD ignored, the kernel reaps the orphans that PID 1 inherits.
    ...['--', 'env', '--ignore-signal=CHLD', 'cat'],
  ];
  if (ARENA_ID === undefined) return ['bwrap', ...view, ...hold];

  // Root stages the mounts before it drops its id, which cannot reach below a folder such as root's home.
  return ['bwrap', ...view, '--', ...AS_ARENA_USER, 'bwrap', '--dev-bind', '/', '/', ...hold];
}
