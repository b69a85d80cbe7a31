import { hostname } from 'node:os';
import { InputError } from '../input/error.ts';
import { SYSTEM_PATH } from '../input/system.js';
import { HOME, HOSTNAME, type Mount, type Program, TOOLS, WORKSPACE } from '../model/arena.ts';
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

/** Where a path of the host's is to be found, from where bubblewrap runs. */
type Locate = (path: string) => string;

/** bubblewrap's options for a program's own user, network and files. `table` are those that give it a /proc. */
export function sandboxOptions(venue: Venue, program: Program, locate: Locate, table: string[]): string[] {
  const root = program.mounts.find(({ to }) => to === '/');
  const mounts = [...venue.mounts, ...(root ? [] : venue.accounts), ...program.mounts].filter(
    (mount) => mount !== root,
  );
  const id = root ? '0' : '1000';
  const cwd = program.cwd ?? WORKSPACE;
  return [
    ...['--unshare-user', '--uid', id, '--gid', id, '--unshare-net', '--unshare-ipc', '--unshare-uts'],
    // Podman forbids setting the name, so its container has it already.
    ...(hostname() === HOSTNAME ? [] : ['--hostname', HOSTNAME]),
    ...['--unshare-cgroup-try', '--die-with-parent', '--cap-drop', 'ALL'],
    ...(root
      ? [...mountOptions(root, locate), ...ROOT_POWERS]
      : [...systemPrograms(), ...systemFiles(), ...tmpfs('/tmp')]),
    ...[...table, '--dev', '/dev', ...tmpfs('/dev/shm'), '--remount-ro', '/dev'],
    // Outer folders first, or they would cover what is mounted inside them.
    ...mounts.toSorted((a, b) => a.to.length - b.to.length).flatMap((mount) => mountOptions(mount, locate)),
    ...(!root && mounts.some(({ to }) => to.endsWith('/npm')) ? npmLinks() : []),
    ...masks(venue.hidden, [...(root ? [] : [{ from: '/usr', to: '/usr' }]), ...venue.mounts]),
    ...(root ? ['--dir', cwd] : ['--remount-ro', '/']),
    ...['--chdir', cwd],
  ];
}

function mountOptions({ from, to, writable, below }: Mount, locate: Locate): string[] {
  if (!below) return [writable ? '--bind' : '--ro-bind', locate(from), to];
  const sources = (layers: string[]) => layers.flatMap((layer) => ['--overlay-src', `${locate(layer)}/files`]);
  if (!writable) return [...sources([...below, from]), '--ro-overlay', to];
  return [...sources(below), '--overlay', `${locate(from)}/files`, `${locate(from)}/work`, to];
}

/** For bubblewrap's `--args`. The values may be secret, and anyone on the host can read a command line. */
export function environmentOptions(venue: Venue, program: Program): string {
  const { imageEnv } = program;
  const path = imageEnv && { PATH: `${imageEnv.PATH ?? SYSTEM_PATH}:${TOOLS}/bin:${NODE}/bin` };
  const variables = Object.entries({ ...ENV, ...imageEnv, ...path, ...venue.env, ...program.env });
  // What came after a NUL would be an option to bubblewrap, such as a mount.
  const broken = [...variables, ['command', ...program.argv]].find((texts) => texts.join().includes('\0'));
  if (broken) throw new InputError(`${JSON.stringify(broken[0])} holds a NUL character. Remove it.`);
  return ['--clearenv', ...variables.flatMap((pair) => ['--setenv', ...pair])].map((arg) => `${arg}\0`).join('');
}
