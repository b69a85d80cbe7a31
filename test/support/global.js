import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One folder holds all that the tests make. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'ptybout-tests-'));
  chmodSync(folder, 0o755);
  process.env.PTYBOUT_TEST_FOLDER = folder;
  return () => void execFileSync('rm', ['-rf', folder]);
}
