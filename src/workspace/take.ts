import { existsSync, mkdtempSync, rmSync, writeFileSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Origin } from '../model/battle.ts';
import { askGit, git } from '../scenario/repo.ts';

export interface Work {
  branch: string;
  folder: string;
  author: string;
  message: string;
  /** From the origin's commit to the starting files, and from those to the fighter's. */
  startPatch: Buffer;
  patch: Buffer;
}

/** Makes the work a new branch and worktree, or leaves the repository as it was. Nothing that a fighter wrote is run. */
export function takeWork(origin: Origin, work: Work): void {
  const { path, commit } = origin;
  const submodules = origin.submodules.filter((submodule) => existsSync(join(path, submodule.path, '.git')));
  git(path, ['worktree', 'add', '--quiet', '-b', work.branch, work.folder, commit]);
  try {
    for (const submodule of submodules) {
      git(join(path, submodule.path), [
        'worktree',
        'add',
        '--quiet',
        '--detach',
        join(work.folder, submodule.path),
        submodule.commit,
      ]);
    }
    commitPatches(work);
  } catch (error) {
    rmSync(work.folder, { recursive: true, force: true });
    for (const submodule of submodules)
      askGit(join(path, submodule.path), ['worktree', 'remove', '--force', join(work.folder, submodule.path)]);
    git(path, ['worktree', 'remove', '--force', work.folder]);
    git(path, ['branch', '--delete', '--force', work.branch]);
    throw error;
  }
}

function commitPatches({ folder, author, message, startPatch, patch }: Work): void {
  // A filter of the user's may name a script in the tree, which the fighter may have rewritten.
  const filters = askGit(folder, ['config', '--name-only', '--get-regexp', '^filter\\.'])?.split('\n') ?? [];
  const settings = [
    ...filters.map((key) => `${key}=`),
    'commit.gpgSign=false',
    'gc.auto=0',
    'maintenance.auto=false',
    'core.safecrlf=false',
    // A fighter's new file may be outside a sparse checkout.
    'core.sparseCheckout=false',
  ];
  const safely = (args: string[], input?: Buffer) =>
    git(folder, [...settings.flatMap((setting) => ['-c', setting]), ...args], { input });
  const commit = (name: string, text: string) =>
    safely([
      '-c',
      `user.name=${name}`,
      '-c',
      'user.email=fighter@arena.invalid',
      'commit',
      '--quiet',
      '--allow-empty',
      '--message',
      text,
    ]);

  if (startPatch.length > 0) {
    safely(['apply', '--index', '--whitespace=nowarn'], startPatch);
    commit('ptybout', 'Work that was not committed when the battle began');
  }
  applyBytes(folder, patch);
  safely(['add', '--all']);
  commit(author, message);
}

/** A fighter's patch is of the files' bytes, so it is applied where no setting converts them. */
function applyBytes(folder: string, patch: Buffer): void {
  const scratch = mkdtempSync(resolve(tmpdir(), 'ptybout-'));
  try {
    const env = { GIT_DIR: scratch, HOME: scratch, XDG_CONFIG_HOME: scratch };
    const format = git(folder, ['rev-parse', '--show-object-format']);
    git(scratch, ['init', '--bare', '--quiet', '--template=', `--object-format=${format}`], { env });
    mkdirSync(join(scratch, 'info'));
    writeFileSync(join(scratch, 'info/attributes'), '* -text -filter -ident !working-tree-encoding\n');
    git(folder, ['--work-tree=.', 'apply', '--whitespace=nowarn', '--ignore-whitespace'], { env, input: patch });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
