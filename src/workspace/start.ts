import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Venue } from '../arena/venue.ts';
import type { Hosts } from '../gateway/hosts.ts';
import { InputError } from '../input/error.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { readInside } from './inside.ts';
import { copyRepo } from './repo.ts';
import { placeOf, prepareRoot, type Root, withLayer, type Work } from './root.ts';
import { runSetup } from './setup.ts';

/** What every fighter starts from. No fighter gets to change it. */
export interface Start {
  /** Of a repository, it is laid last, while the fighters start. */
  workspace: Promise<string>;
  root: Root | null;
  /** Gives a copy of it for one fighter or verifier. */
  copy: () => Promise<Work>;
  /** The home that the set-up left, if there was one. */
  home: string | null;
  /** The files and folders that the set-up made. A folder's name ends in a slash. */
  installed: string[];
  setupLog: string | null;
}

export interface Needs {
  hosts: Hosts;
  /** How many copies will be asked for at once. */
  copies: number;
  signal: AbortSignal;
}

export async function layStart(venue: Venue, scenario: Scenario, { hosts, copies, signal }: Needs): Promise<Start> {
  const { repo, setup } = scenario;
  const root = await prepareRoot(venue, scenario, signal);
  const files = repo ? await copyRepo(venue, repo, setup === null ? copies : 0) : undefined;
  const laid = files?.last ?? (scenario.workspace ? venue.import(scenario.workspace, 'keep') : undefined);
  const start = { root, workspace: laid ?? Promise.resolve(venue.folder()), copy };
  async function copy(): Promise<Work> {
    const workspace = files?.ready.pop() ?? (laid || setup ? await venue.clone(await start.workspace) : venue.folder());
    return withLayer(venue, root, { workspace, layers: [] });
  }
  if (setup === null) return { ...start, home: null, installed: [], setupLog: null };

  const workspace = await start.workspace;
  const before = new Set(walk(workspace, '', () => true));
  const home = venue.folder();
  const work = withLayer(venue, root, { workspace, layers: [] });
  const { log, problem } = await runSetup(venue, { command: setup, place: placeOf(root, work), home, hosts, signal });
  root?.layers.push(...work.layers);
  signal.throwIfAborted();
  if (problem) throw new InputError(problem);
  const installed = walk(workspace, '', (path) => before.has(path)).filter((path) => !before.has(path));
  return { ...start, home, installed, setupLog: log };
}

/** A home of its own for one arena: what the set-up left in its home, and these files. */
export async function homeFrom(
  venue: Venue,
  { home }: Start,
  files: Record<string, string | Buffer> = {},
): Promise<string> {
  const folder = venue.folder(files);
  if (home) await venue.fill(folder, home);
  return folder;
}

/** Reads files at the top of a workspace that no fighter has had yet. A link reads as the name that it points to. */
export function readTop({ workspace }: Work): (file: string) => string | undefined {
  return (file) => {
    const isLink = lstatSync(join(workspace, file), { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? readlinkSync(join(workspace, file)) : readInside(workspace, file, 2 ** 24)?.toString();
  };
}

/** Lists names only, and follows no link. */
function walk(root: string, folder: string, enters: (folder: string) => boolean): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === '.git') return [];
    const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
    return entry.isDirectory() && !path.includes('\ufffd') && enters(path)
      ? [path, ...walk(root, path, enters)]
      : [path];
  });
}
