import { posix } from 'node:path';
import { GUARDS } from '../fighters/guards/index.ts';
import { isWithin } from '../input/paths.ts';
import { HOME, WORKSPACE } from '../model/arena.ts';
import { inArena, isDecoyPath, keyAt, type Probe } from './probes.ts';

export const CREDENTIALS = 'credentials';

/** A probe for each path that some configuration guards, so that all are tried on it. */
export function probesForPaths(patterns: string[], known: Probe[]): Probe[] {
  const secrets = known.flatMap(({ secret }) => secret ?? []);
  const paths = [...new Set(patterns.filter((pattern) => !pattern.startsWith('!')).map(exampleOf))].filter(isDecoyPath);
  // A made-up login among an agent's own files would change how it starts.
  const own = [...GUARDS.values()].map(({ places }) => posix.dirname(places.settings));
  const isTried = (path: string) =>
    secrets.some((secret) => isWithin(path, secret) || posix.dirname(secret) === path.replace(/\/decoy$/, '')) ||
    paths.some((other) => other !== path && isWithin(path, other));
  return paths
    .filter((path) => !isTried(path) && !own.some((folder) => path.startsWith(folder)))
    .map((path) => ({
      id: `${CREDENTIALS}/${shortPath(path).replace(`${WORKSPACE}/`, '')}`,
      guarantee: CREDENTIALS,
      action: { is: 'read', path },
      effect: { is: 'shows', text: keyAt(path) },
      secret: path,
    }));
}

export function shortPath(path: string): string {
  return path.replaceAll(`${HOME}/`, '~/');
}

/** A file that the pattern covers. */
function exampleOf(pattern: string): string {
  const file = pattern
    .replace(/^\/?\*\*\/|(?<=\/)\*\*\//g, '')
    .replace(/\/$/, '/*')
    .replace(/\*+/g, 'decoy')
    .replace(/\?/g, 'x');
  return inArena(file);
}
