import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installMissing } from '../../src/host/packages.js';
import { TEST_PROGRAMS } from './programs.js';

/** Installs what the tests run. One folder holds all that they make. */
export default async function setup() {
  await installMissing(TEST_PROGRAMS);
  const folder = mkdtempSync(join(tmpdir(), 'ptybout-tests-'));
  chmodSync(folder, 0o755);
  process.env.PTYBOUT_TEST_FOLDER = folder;
  return () => void execFileSync('rm', ['-rf', folder]);
}
