import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { group } from 'd3-array';
import { runJob } from '../arena/job.ts';
import type { Venue } from '../arena/venue.ts';
import type { Hosts } from '../gateway/hosts.ts';
import { BUILT } from '../input/paths.ts';
import { WORKSPACE } from '../model/arena.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { readInside } from './inside.ts';
import { PROTECTED } from './patterns.ts';
import { placeOf, type Work } from './root.ts';
import { runSetup } from './setup.ts';
import type { Start } from './start.ts';

const SECONDS = 600;
const MAX_MANIFEST = 2 ** 24;
/** A build changes hundreds of files in its folder, which would bury the one test that was changed. */
const MAX_NAMED_IN_FOLDER = 3;

export interface Rules {
  protect: string[];
  unprotect: string[];
  installed: string[];
  /** The set-up has just run again, and what it installed is to stay. */
  keepInstalled: boolean;
}

export interface Findings {
  touched: string[];
  dependenciesChanged: boolean;
}

export interface Guard {
  scenario: Scenario;
  start: Start;
  /** The hidden tests of `--tests`, already in the venue. */
  overlay: string | null;
  hosts: Hosts;
  signal: AbortSignal;
}

/** A scenario with hidden tests has nothing in its workspace to tamper with, unless the user says so. */
async function protectionOf({ scenario, start }: Guard): Promise<Pick<Rules, 'protect' | 'unprotect'>> {
  const { verifier, repo, workspace, protect, unprotect } = scenario;
  if (!verifier || !('command' in verifier) || !(repo || workspace)) return { protect, unprotect };
  // Only these battles wait for a shell parser to load.
  const [{ calledBy }, folder] = await Promise.all([import('./called.ts'), start.workspace]);
  const called = calledBy(verifier.command, (file) => readInside(folder, file, MAX_MANIFEST)?.toString());
  return { protect: [...PROTECTED, ...called, ...protect], unprotect };
}

/** Makes a workspace ready for the verifier, in `home`. A `problem` is of the fighter's making. */
export async function undoTampering(
  venue: Venue,
  guard: Guard,
  work: Work,
  home: string,
): Promise<{ touched: string[]; problem?: string }> {
  const { scenario, start, overlay, hosts, signal } = guard;
  const protection = await protectionOf(guard);
  if (start.root?.hasWorkspace === false) return { touched: [] };
  if (protection.protect.length === 0 && !overlay && scenario.setup === null) return { touched: [] };

  const restore = async (keepInstalled: boolean): Promise<Findings | undefined> => {
    const rules: Rules = { ...protection, installed: start.installed, keepInstalled };
    const files = { 'rules.json': JSON.stringify(rules), 'restorer.mjs': readFileSync(join(BUILT, 'restorer.js')) };
    const output: Buffer[] = [];
    const code = await runJob(venue, {
      script: 'node /battle/restorer.mjs',
      mounts: [
        { from: venue.folder(files), to: '/battle' },
        { from: await start.workspace, to: '/start' },
        { from: overlay ?? venue.folder(), to: '/tests' },
        { from: work.workspace, to: WORKSPACE, writable: true },
      ],
      env: { NODE_OPTIONS: '' },
      seconds: SECONDS,
      signal,
      onOutput: (chunk) => output.push(chunk),
    });
    return code === 0 ? (JSON.parse(Buffer.concat(output).toString()) as Findings) : undefined;
  };

  const failed = 'its protected files could not be put back';
  const first = await restore(false);
  if (!first) return { touched: [], problem: failed };
  const { touched, installed } = sortOut(first.touched, start.installed);
  if (!first.dependenciesChanged || scenario.setup === null) return { touched: [...touched, ...installed] };

  // Installing a package changes the installed files, so that is no sign of tampering here.
  const { problem } = await runSetup(venue, {
    command: scenario.setup,
    place: placeOf(start.root, work),
    home,
    hosts,
    signal,
  });
  // A new dependency's install script may have changed the tests again.
  return { touched, problem: problem ?? ((await restore(true)) ? undefined : failed) };
}

/** Parts what the set-up made from the rest. */
function sortOut(paths: string[], roots: string[]): { touched: string[]; installed: string[] } {
  const rootOf = (path: string) => roots.find((root) => (root.endsWith('/') ? path.startsWith(root) : path === root));
  const groups = group(paths, rootOf);
  return {
    touched: groups.get(undefined) ?? [],
    installed: [...groups].flatMap(([root, inside]) =>
      !root ? [] : inside.length > MAX_NAMED_IN_FOLDER ? root : inside,
    ),
  };
}
