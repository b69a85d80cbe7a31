import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { User } from '../support/user.js';

// Each folder is a scripted battle of the real agents, as the release of that format wrote it. Never change one.
test.each(['format-1'])('a record of %s opens whole', async (name) => {
  const folder = join(import.meta.dirname, name);
  const user = new User();
  const output = async (...args) => {
    const { exitCode, stdout, stderr } = await user.ptybout(args);
    expect(exitCode, stderr).toBe(0);
    return stdout;
  };
  const result = JSON.parse(readFileSync(join(folder, 'result.json'), 'utf8'));
  expect(JSON.parse(await output('show', folder, '--json'))).toMatchObject(result);
  expect(await output('show', folder)).toContain(`${result.winner} wins`);
  expect(await output('screen', folder, 'claude')).toContain('All tests pass.');
  expect(await output('inspect', folder, 'codex')).toContain('bracketed paste');
});
