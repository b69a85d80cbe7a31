import { existsSync, lstatSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shell } from '../arena/spawn.ts';
import { ARENA_ID, AS_ARENA_USER } from '../arena/user.ts';
import type { Venue } from '../arena/venue.ts';
import { exportImage } from '../host/images.ts';
import { causeOf, InputError } from '../input/error.ts';
import { cacheFolder } from '../input/paths.ts';
import { type Mount, type Place, WORKSPACE } from '../model/arena.ts';
import type { Scenario } from '../scenario/scenario.ts';

/** An arena maps one user, so nothing in it can switch to another, or give a file to one. */
const ONE_USER = { apt: 'APT::Sandbox::User "root";\n', env: { TAR_OPTIONS: '--no-same-owner' } };

/** An image's file system, which takes the place of the host's programs. */
export interface Root {
  /** Read-only, the lowest first: the image, and then what the set-up changed. Each holds its files in `files`. */
  layers: string[];
  cwd: string;
  env: Record<string, string>;
  /** The scenario has starting files of its own, which are mounted at /app as usual. */
  hasWorkspace: boolean;
  /** What the image has that an arena does without. */
  warnings: string[];
}

/** Where a program works: in a workspace, or in layers over an image, of which it writes to the last. */
export interface Work {
  workspace: string;
  layers: string[];
}

export async function prepareRoot(venue: Venue, scenario: Scenario, signal: AbortSignal): Promise<Root | null> {
  if (!scenario.image) return null;
  const image = await exportImage(scenario.image, signal);
  const folder = join(cacheFolder(), 'roots', image.id);
  if (!existsSync(folder)) await unpack(image.archive, folder);

  const hasWorkspace = Boolean(scenario.repo ?? scenario.workspace);
  const env = Object.fromEntries(
    (image.Env ?? []).map((pair) => [pair.split('=', 1)[0]!, pair.slice(pair.indexOf('=') + 1)]),
  );
  return {
    layers: [folder, venue.folder({ 'files/etc/apt/apt.conf.d/99ptybout': ONE_USER.apt })],
    cwd: hasWorkspace ? WORKSPACE : (scenario.workdir ?? (image.WorkingDir || '/')),
    env: { HOME: '/root', USER: 'root', ...ONE_USER.env, ...env },
    hasWorkspace,
    warnings: [
      ...(image.Entrypoint?.length ? ["The image's ENTRYPOINT was not run."] : []),
      ...(/^(root|0|)(:|$)/.test(image.User ?? '')
        ? []
        : [`Fighters ran as the arena's root, and not as the image's user, ${image.User}.`]),
    ],
  };
}

/** The same work with a fresh layer on top, so that what runs next leaves it as it is. */
export function withLayer(venue: Venue, root: Root | null, work: Work): Work {
  return root ? { ...work, layers: [...work.layers, venue.folder({ 'files/': '', 'work/': '' })] } : work;
}

export function placeOf(root: Root | null, { workspace, layers }: Work): Place {
  const files: Mount = { from: workspace, to: WORKSPACE, writable: true };
  if (!root) return { mounts: [files] };
  const overlay: Mount = {
    from: layers.at(-1)!,
    below: [...root.layers, ...layers.slice(0, -1)],
    to: '/',
    writable: true,
  };
  return { mounts: [overlay, ...(root.hasWorkspace ? [files] : [])], cwd: root.cwd, imageEnv: root.env };
}

/** All its files go to the arenas' user, who is root inside. The folder appears whole or not at all. */
async function unpack(archive: string, folder: string): Promise<void> {
  mkdirSync(dirname(folder), { recursive: true });
  const part = mkdtempSync(`${folder}.part-`);
  const give = ARENA_ID === undefined ? '' : `chown ${ARENA_ID}:${ARENA_ID} . files;`;
  const tar = `${AS_ARENA_USER.join(' ')} tar -C files --no-same-owner --anchored --exclude='dev/*' --exclude='./dev/*' -xpf - <"$1"`;
  try {
    await shell(`cd "$2"; mkdir files; ${give} ${tar}`, archive, part);
    const has = (path: string) =>
      ['', '/usr'].some((prefix) => lstatSync(join(part, 'files', prefix, path), { throwIfNoEntry: false }));
    const missing = ['/bin/bash', '/bin/setsid'].find((path) => !has(path));
    if (missing) throw new Error(`it has no ${missing}, which an arena needs. Install it in the image`);
    if (!existsSync(folder)) renameSync(part, folder);
  } catch (error) {
    throw new InputError(`cannot use the image: ${causeOf(error)}.`);
  } finally {
    await shell('[ ! -d "$1" ] || { chmod -R u+rwx "$1"; rm -rf "$1"; }', part);
  }
}
