// Takes a fresh clone to a built program. It runs before `npm ci`, so it imports no package.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { ARENA_PROGRAMS, COMPILER_PROGRAMS, installMissing } from '../src/host/packages.js';

/** @param {string} program @param {string[]} args */
function run(program, ...args) {
  const { status } = spawnSync(program, args, { stdio: ['inherit', 2, 2] });
  if (status !== 0) throw new Error(`\`${program} ${args.join(' ')}\` failed; its output above says why.`);
}

const installed = 'node_modules/.package-lock.json';
const stale =
  !existsSync(installed) ||
  !existsSync('node_modules/node-pty/build/Release/pty.node') ||
  statSync(installed).mtimeMs < statSync('package-lock.json').mtimeMs;

try {
  await installMissing({ ...ARENA_PROGRAMS, ...(stale ? COMPILER_PROGRAMS : {}) });
  if (stale) run('npm', 'ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error');
  run(process.execPath, 'scripts/build.js');
  run(process.execPath, 'dist/ptybout.js', 'setup');
} catch (error) {
  console.error(`ptybout: ${/** @type {Error} */ (error).message}`);
  process.exit(2);
}
