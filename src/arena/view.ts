import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isWithin } from '../input/paths.ts';
import type { Mount } from '../model/arena.ts';

export const NODE = '/opt/node';

/** What programs need from /etc in order to run. The rest of it describes the host, and stays out. */
const ETC = /^(alternatives|ld\.so\.cache|protocols|services|os-release|mime\.types|terminfo|python3[\d.]*|java-.*)$/;
/** Settings that live among the programs. A global npmrc, for one, can hold a token. */
export const SYSTEM_SETTINGS = ['/usr/etc', '/usr/local/etc'];

let node: Mount[] | undefined;

/** The arguments that give bubblewrap the system's programs, read-only. */
export function systemPrograms(): string[] {
  const roots = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32'].filter((path) => existsSync(path));
  return roots.flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
  );
}

export function systemFiles(): string[] {
  const paths = [...readdirSync('/etc').filter((name) => ETC.test(name)), 'ssl/certs'].map((name) => `/etc/${name}`);
  return paths.flatMap((path) => ['--ro-bind-try', path, path]);
}

/** The Node that runs ptybout, without whatever else is installed beside it: its prefix may be the user's home. */
export function nodeMounts(): Mount[] {
  return (node ??= findNode());
}

function findNode(): Mount[] {
  const prefix = dirname(dirname(process.execPath));
  const npm = join(prefix, 'lib/node_modules/npm');
  // The report would wait for a name server to name each open socket's peer, such as a worker's Redis.
  Object.assign(process.report, { excludeNetwork: true });
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  const libraries = sharedObjects.filter(
    (path) => !path.endsWith('.node') && dirname(join(path)) === join(prefix, 'lib'),
  );
  return [
    { from: process.execPath, to: `${NODE}/bin/node` },
    ...libraries.map((from) => ({ from, to: `${NODE}/lib/${basename(from)}` })),
    ...(existsSync(npm) ? [{ from: npm, to: `${NODE}/lib/node_modules/npm` }] : []),
  ];
}

export function npmLinks(): string[] {
  return ['npm', 'npx'].flatMap((name) => [
    '--symlink',
    `../lib/node_modules/npm/bin/${name}-cli.js`,
    `${NODE}/bin/${name}`,
  ]);
}

/** Covers each hidden folder wherever a mount would show it, as when ptybout itself is installed below /usr. */
export function masks(hidden: string[], mounts: Mount[]): string[] {
  const folders = [...new Set(hidden.filter((path) => existsSync(path)).map((path) => realpathSync(path)))];
  return mounts.flatMap(({ from, to }) => {
    const shown = folders.filter((folder) => folder !== from && isWithin(from, folder));
    const outermost = shown.filter((folder) => !shown.some((other) => other !== folder && isWithin(other, folder)));
    const targets = outermost.map((folder) => join(to, relative(from, folder)));
    return targets.flatMap((target) => ['--tmpfs', target, '--remount-ro', target]);
  });
}
