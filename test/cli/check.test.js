import { describe, expect, test } from 'vitest';
import { User } from '../support/user.js';

describe.concurrent('check', () => {
  test.each([
    ['passes what `new` makes', ':', 0, /✓ oracle.*\n✓ idle/],
    ['fails a solution that does not solve', 'echo >solution/solve.sh', 1, /✗ oracle must pass: scored 0/],
    ['fails a task that is already done', 'cd workspace; sh ../solution/solve.sh', 1, /✗ idle must fail: scored 1/],
  ])('%s', async (_, change, status, output) => {
    const user = new User();
    await user.ptybout(['new', 'my task']);
    expect((await user.ptybout(['new', 'my task'])).exitCode).toBe(2);
    user.shell(`${user.home}/my task`, change);
    expect(await user.ptybout(['check', 'my task'])).toMatchObject({
      exitCode: status,
      stdout: expect.stringMatching(output),
    });
  });
});
