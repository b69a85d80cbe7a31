import { copyFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { shell } from '../arena/spawn.ts';
import { askGit, git, type Repo } from '../scenario/repo.ts';

/** Git on the copy must agree with the user's on which files have changed. */
const KEPT_SETTINGS = ['core.autocrlf', 'core.eol', 'core.filemode'];
const OWN_SETTINGS = {
  'user.name': 'fighter',
  'user.email': 'fighter@arena.invalid',
  'core.bare': 'false',
  // A file's size and time of writing are all that copying keeps, so with these one index is fresh in every copy.
  'core.checkStat': 'minimal',
  'core.trustctime': 'false',
};

/** With no system settings no filter runs, such as that of LFS. `wait` keeps a failure of the first job. */
const FILL = `export GIT_DIR=$1 GIT_CONFIG_NOSYSTEM=1
git rev-parse HEAD | git pack-objects -q --revs --window=0 --delta-base-offset --missing=allow-any "$1/objects/pack/pack" &
git read-tree HEAD
[ ! -s "$3" ] || git ls-files -z | comm -z -12 - "$3" | git update-index --skip-worktree -z --stdin
git -C "$2" --work-tree=. update-index -q --refresh
wait $!`;

/** Makes a .git in the folder, with the history of the repository's HEAD and an index of its files as they stand. */
export async function copyHistory({ path, commit, branch, leftOut }: Repo, folder: string): Promise<void> {
  const [format, objects, shallow] = git(path, [
    'rev-parse',
    '--show-object-format',
    '--git-path',
    'objects',
    '--git-path',
    'shallow',
  ]).split('\n');
  const copy = join(folder, '.git');
  const inCopy = (...args: string[]) => git(copy, args, { env: { HOME: folder, XDG_CONFIG_HOME: folder } });
  git(folder, [
    'init',
    '--bare',
    '--quiet',
    '--template=',
    `--object-format=${format}`,
    `--initial-branch=${branch}`,
    copy,
  ]);
  if (existsSync(resolve(path, shallow!))) copyFileSync(resolve(path, shallow!), join(copy, 'shallow'));
  const kept = KEPT_SETTINGS.map((key) => [key, askGit(path, ['config', key])]);
  for (const [key, value] of [...kept, ...Object.entries(OWN_SETTINGS)]) {
    if (value) inCopy('config', key!, value);
  }

  // Working from within the copy keeps git's temporary files out of the original.
  const alternates = join(copy, 'objects/info/alternates');
  writeFileSync(alternates, resolve(path, objects!));
  inCopy('update-ref', 'HEAD', commit);
  const skipped = join(folder, 'left-out');
  writeFileSync(skipped, leftOut.join('\0'), 'latin1');
  await shell(FILL, copy, path, skipped);
  rmSync(alternates);
}
