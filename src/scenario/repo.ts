import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../input/error.ts';
import type { Origin } from '../model/battle.ts';

/** A repository of the user's, as it stands. */
export interface Repo extends Origin {
  branch: string;
  /** Tracked and untracked files that are not ignored, those of submodules included, as bytes in latin1. */
  files: string[];
  /** Tracked files that are not checked out, as in a sparse checkout. They are sorted, and in latin1 too. */
  leftOut: string[];
  /** The files that differ from HEAD. */
  changed: string[];
}

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  encoding?: 'utf8' | 'latin1';
}

/** The user's settings apply, such as their ignore list. What points git at another repository does not. */
function gitEnvironment(extra: Record<string, string> = {}): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) =>
    /^(PATH|HOME|XDG_CONFIG_HOME|SUDO_UID|GIT_CONFIG_.*)$/.test(name),
  );
  // Without the last, even `git status` rewrites the index.
  return { ...Object.fromEntries(kept), LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', ...extra };
}

/** Runs git on the host, so only ever on what is the user's own. No hook runs. */
export function git(folder: string, args: string[], { input, env, encoding = 'utf8' }: GitOptions = {}): string {
  const command = ['-C', folder, '-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false', ...args];
  try {
    return execFileSync('git', command, {
      input,
      encoding,
      env: gitEnvironment(env),
      stdio: 'pipe',
      maxBuffer: Infinity,
    }).replace(/\n$/, '');
  } catch (error) {
    const { stderr, message } = error as { stderr?: string; message: string };
    throw new InputError(`git failed in ${folder}: ${(stderr || message).replace(/^(fatal|error): /, '').trim()}`);
  }
}

/** For the questions that git answers with its exit status. */
export function askGit(folder: string, args: string[]): string | undefined {
  try {
    return git(folder, args);
  } catch {
    return undefined;
  }
}

export function inspectRepo(given: string): Repo {
  const refuse = (why: string) => new InputError(`--repo ${given}: ${why}`);
  if (!statSync(given, { throwIfNoEntry: false })?.isDirectory()) throw refuse('there is no such folder.');
  const path = realpathSync(given);
  if (!existsSync(join(path, '.git'))) {
    const top = askGit(path, ['rev-parse', '--show-toplevel']);
    throw refuse(
      top
        ? `this is inside the repository ${top}. Give that, and start commands with \`cd\`.`
        : 'this is not a git repository. Run `git init` and commit first.',
    );
  }
  git(path, ['rev-parse', '--git-dir']);
  const commit = askGit(path, ['rev-parse', '--verify', 'HEAD']);
  if (!commit) throw refuse('this repository has no commits. Commit something first.');

  const branch = askGit(path, ['symbolic-ref', '--short', 'HEAD']) ?? 'main';
  const status = git(path, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules=dirty',
  ]);
  const changed = status.split('\0').flatMap((entry) => entry.slice(3) || []);
  return { path, commit, branch, changed, ...listFiles(path, '') };
}

function listFiles(root: string, prefix: string): Pick<Repo, 'files' | 'leftOut' | 'submodules'> {
  const list = (command: string, ...args: string[]) =>
    git(join(root, prefix), [command, '-z', ...args], { encoding: 'latin1' })
      .split('\0')
      .slice(0, -1);
  const decode = (name: string) => Buffer.from(name, 'latin1').toString();
  const entries = list('ls-files', '--stage', '-t').map((entry) => ({
    isSkipped: entry.startsWith('S'),
    isLink: entry.startsWith('160000', 2),
    name: entry.slice(entry.indexOf('\t') + 1),
  }));
  const staged = entries.filter(({ isSkipped }) => !isSkipped);
  const untracked = list('ls-files', '--others', '--exclude-standard');
  const deleted = new Set([
    ...list('ls-files', '--deleted'),
    // Only this one sees that a link has taken the place of a file's folder.
    ...list('diff-files', '--name-only', '--diff-filter=D', '--ignore-submodules'),
  ]);
  const names = [...new Set([...staged.map(({ name }) => name), ...untracked])].filter((name) => !deleted.has(name));
  const found = {
    files: names.map((name) => Buffer.from(prefix).toString('latin1') + name),
    leftOut: entries.filter(({ isSkipped }) => isSkipped).map(({ name }) => name),
    submodules: [] as Repo['submodules'],
  };

  // git lists a submodule, or any other repository inside, as one entry.
  const links = staged.filter(({ isLink }) => isLink).map(({ name }) => `${name}/`);
  for (const name of [...links, ...names.filter((other) => other.endsWith('/'))]) {
    const path = prefix + decode(name);
    if (!lstatSync(join(root, path, '.git'), { throwIfNoEntry: false })) continue;
    const inner = listFiles(root, path);
    if (links.includes(name))
      found.submodules.push({ path: path.slice(0, -1), commit: git(join(root, path), ['rev-parse', 'HEAD']) });
    found.files = found.files.concat(inner.files);
    found.submodules.push(...inner.submodules);
  }
  return found;
}
