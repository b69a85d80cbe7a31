// Plain JavaScript with no dependency, because scripts/setup.js runs it before anything is installed or built.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { SYSTEM_PATH } from '../input/system.js';

/** Each program, and the Debian or Ubuntu package that holds it. */
export const ARENA_PROGRAMS = {
  bwrap: 'bubblewrap',
  strace: 'strace',
  ps: 'procps',
  git: 'git',
  bash: 'bash',
  perl: 'perl-base',
  nsenter: 'util-linux',
  prlimit: 'util-linux',
  setpriv: 'util-linux',
};

/** node-pty ships no Linux binary. */
export const COMPILER_PROGRAMS = { 'g++': 'g++', make: 'make', python3: 'python3' };

/** @param {string} program */
function isInstalled(program) {
  return SYSTEM_PATH.split(':').some((folder) => existsSync(`${folder}/${program}`));
}

/** @param {Record<string, string>} programs */
export function missingPackages(programs) {
  const missing = Object.entries(programs).filter(([program]) => !isInstalled(program));
  return [...new Set(missing.map(([, name]) => name))];
}

/**
 * Installs directly as root. Anyone else is shown the sudo command and asked first.
 * @param {Record<string, string>} programs
 */
export async function installMissing(programs) {
  if (process.platform !== 'linux') throw new Error('arenas need Linux. Run ptybout in a Linux machine or VM.');
  const names = missingPackages(programs).join(' ');
  if (!names) return;
  if (!isInstalled('apt-get')) throw new Error(`install these with your package manager, then try again: ${names}`);

  const sudo = process.getuid?.() === 0 ? '' : 'sudo ';
  const command = `${sudo}apt-get update -qq && ${sudo}apt-get install -y -qq --no-install-recommends ${names}`;
  console.error(`ptybout needs these system packages: ${names}\n  ${command}`);
  if (sudo && !(await agrees())) throw new Error('nothing was installed. Run the command above, then try again.');

  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const { status } = spawnSync(command, { shell: true, stdio: ['inherit', 2, 2], env });
  if (status !== 0) throw new Error(`could not install ${names}; the output above says why.`);
}

async function agrees() {
  if (!process.stdin.isTTY) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question('Run it now? [y/N] ').finally(() => prompt.close());
  return /^y(es)?$/i.test(answer.trim());
}
