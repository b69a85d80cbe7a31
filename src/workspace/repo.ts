import { copyFileSync, existsSync, lstatSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { shell } from '../arena/spawn.ts';
import { AS_ARENA_USER } from '../arena/user.ts';
import type { Venue } from '../arena/venue.ts';
import { causeOf, InputError } from '../input/error.ts';
import { askGit, git, type Repo } from '../scenario/repo.ts';

/** Fewer files than this are not worth another pair of processes. */
const FILES_PER_STREAM = 2000;
/** Git on the copy must agree with the user's on which files have changed. */
const KEPT_SETTINGS = ['core.autocrlf', 'core.eol', 'core.filemode'];

/** A copy of the repository as it stands, with HEAD's history and nothing else of its .git. The original is only read. */
export async function copyRepo(venue: Venue, repo: Repo): Promise<string> {
  const folder = venue.folder();
  const streams = Math.min(availableParallelism(), Math.ceil(repo.files.length / FILES_PER_STREAM));
  const size = Math.ceil(repo.files.length / streams);
  const copies = Array.from({ length: streams }, (_, index) =>
    copyFiles(venue, repo, repo.files.slice(index * size, (index + 1) * size), folder),
  );
  for (const outcome of await Promise.allSettled([...copies, copyHistory(venue, repo, folder)])) {
    if (outcome.status === 'rejected') throw new InputError(`cannot copy ${repo.path}: ${causeOf(outcome.reason)}`);
  }
  return folder;
}

/** A tracked file that has been deleted is left out. Any other that cannot be read is an error. */
async function copyFiles(venue: Venue, repo: Repo, files: string[], folder: string): Promise<void> {
  const gone = new Set(
    repo.changed
      .filter((file) => !lstatSync(join(repo.path, file), { throwIfNoEntry: false }))
      .map((file) => Buffer.from(file).toString('latin1')),
  );
  const list = venue.folder({ list: Buffer.from(files.filter((file) => !gone.has(file)).join('\0'), 'latin1') });
  const pack = 'tar -C "$1" --null --no-recursion --hard-dereference --mode=u+rw,ug-s -T "$2/list" -cf -';
  await shell(`cd "$3"; ${pack} | ${AS_ARENA_USER.join(' ')} tar -xpf -`, repo.path, list, folder);
}

async function copyHistory(venue: Venue, { path, commit, branch }: Repo, folder: string): Promise<void> {
  const [format, objects, shallow] = git(path, [
    'rev-parse',
    '--show-object-format',
    '--git-path',
    'objects',
    '--git-path',
    'shallow',
  ]).split('\n');
  const home = venue.folder();
  const copy = join(home, 'git');
  const inCopy = (...args: string[]) => git(copy, args, { env: { HOME: home, XDG_CONFIG_HOME: home } });
  git(home, [
    'init',
    '--bare',
    '--quiet',
    '--template=',
    `--object-format=${format}`,
    `--initial-branch=${branch}`,
    copy,
  ]);
  if (existsSync(resolve(path, shallow!))) copyFileSync(resolve(path, shallow!), join(copy, 'shallow'));

  // Packing from within the copy keeps git's temporary files out of the original.
  const alternates = join(copy, 'objects/info/alternates');
  writeFileSync(alternates, resolve(path, objects!));
  await shell(
    'echo "$2" | git -C "$1" pack-objects -q --revs --window=0 --delta-base-offset --missing=allow-any objects/pack/pack',
    copy,
    commit,
  );
  rmSync(alternates);

  inCopy('update-ref', 'HEAD', commit);
  inCopy('read-tree', 'HEAD');
  const kept = KEPT_SETTINGS.map((key) => [key, askGit(path, ['config', key])]);
  for (const [key, value] of [
    ...kept,
    ['user.name', 'fighter'],
    ['user.email', 'fighter@arena.invalid'],
    ['core.bare', 'false'],
  ]) {
    if (value) inCopy('config', key!, value);
  }
  await venue.move(copy, join(folder, '.git'));
}
