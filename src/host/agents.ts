import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { causeOf, InputError } from '../input/error.ts';
import type { AgentPackage } from '../model/arena.ts';
import { showProgress } from './progress.ts';

const ABANDONED_MS = 24 * 3600 * 1000;

/** Installs the agents that are not in the cache yet. One that is on PATH is never used. */
export async function installAgents(packages: AgentPackage[], signal: AbortSignal): Promise<void> {
  for (const agent of packages) {
    if (existsSync(agent.folder)) continue;
    await install(agent, signal).catch((error) => {
      signal.throwIfAborted();
      const cause = (error as { stderr?: string }).stderr || causeOf(error);
      throw new InputError(`could not install ${agent.title} from npm into ${dirname(agent.folder)}:\n${cause}`);
    });
  }
}

/** The folder appears whole or not at all, so an interrupted install, or two at once, do no harm. */
async function install(
  { title, name, version, folder, bytes, compiles }: AgentPackage,
  signal: AbortSignal,
): Promise<void> {
  const { execa } = await import('execa');
  mkdirSync(dirname(folder), { recursive: true });
  removeAbandoned(dirname(folder));
  const staging = mkdtempSync(`${folder}.part-`);
  const endProgress = showProgress(`installing ${title}`, () => sizeOf(staging) / bytes);
  try {
    writeFileSync(join(staging, 'package.json'), JSON.stringify({ allowScripts: { [name]: compiles === true } }));
    const flags = [
      `--ignore-scripts=${!compiles}`,
      '--no-save',
      '--no-audit',
      '--no-fund',
      '--no-bin-links',
      '--loglevel=error',
    ];
    await execa(
      'npm',
      [
        'install',
        ...flags,
        '--global=false',
        `--install-strategy=${compiles ? 'nested' : 'shallow'}`,
        `--prefix=${staging}`,
        `${name}@${version}`,
      ],
      {
        cwd: staging,
        cancelSignal: signal,
      },
    );
    const unpacked = join(staging, 'node_modules', name);
    // Root's arenas run under another user, whatever root's umask is.
    await execa('chmod', ['-R', 'a+rX', unpacked]);
    await rename(unpacked, folder).catch((error) => existsSync(folder) || Promise.reject(error as Error));
  } finally {
    endProgress(existsSync(folder));
    rmSync(staging, { recursive: true, force: true });
  }
}

/** What an install left when it was killed. A younger one may be another ptybout's, still under way. */
function removeAbandoned(cache: string): void {
  for (const path of readdirSync(cache)
    .filter((name) => name.includes('.part-'))
    .map((name) => join(cache, name))) {
    const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity);
    if (age > ABANDONED_MS) rmSync(path, { recursive: true, force: true });
  }
}

function sizeOf(folder: string): number {
  try {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
  } catch {
    // npm moved a file between the listing and the look.
    return 0;
  }
}
