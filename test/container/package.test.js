import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import lock from '../../package-lock.json' with { type: 'json' };
import { NPM_ENV } from '../support/npm.js';
import { ROOT, User } from '../support/user.js';

const npm = (args, cwd) => execa('npm', [...args, '--no-audit', '--no-fund'], { cwd, env: NPM_ENV, extendEnv: false });

/** A repository with the checkout's files as they stand, and nothing that was built or installed. */
function repositoryOf(user) {
  return user.shell(
    user.folder(),
    `git -c safe.directory='*' -C '${ROOT}' ls-files -zco --exclude-standard | tar -C '${ROOT}' --null -T - --ignore-failed-read -c | tar -x
    git init -q; git add -A; git commit -qm package; pwd`,
  );
}

test('the image installs the versions that are tested here', () => {
  const pins = [...readFileSync(join(ROOT, 'container/Containerfile'), 'utf8').matchAll(/ ([\w-]+)@([\d.]+)/g)];
  expect(Object.fromEntries(pins.map(([, name, version]) => [name, version]))).toEqual(
    Object.fromEntries(
      ['node-pty', 'bullmq', 'ioredis'].map((name) => [name, lock.packages[`node_modules/${name}`].version]),
    ),
  );
});

test.concurrent.each([
  [
    "npm pack's tarball",
    async (user) => {
      const repo = repositoryOf(user);
      user.shell(repo, `ln -s '${ROOT}/node_modules' .`);
      return join(repo, (await npm(['pack', '--silent'], repo)).stdout);
    },
  ],
  [
    'a git URL',
    (user) =>
      `git+file://${user.shell(repositoryOf(user), 'to=$(mktemp -d "$(dirname ~)/repo-XXXX"); cp -a . $to; echo $to')}`,
  ],
])(
  'installed from %s, it plays the demo to a verdict for an ordinary user',
  { timeout: 600_000 },
  async (_, source) => {
    const user = new User({ ordinary: true });
    // node-gyp cannot build below a path with a space in it.
    const folder = user.shell(
      user.home,
      'to=$(mktemp -d "$(dirname ~)/app-XXXX"); chmod 755 $to; echo {} >$to/package.json; echo $to',
    );
    await npm(['install', await source(new User())], folder);
    user.command[user.command.length - 1] = join(folder, 'node_modules/.bin/ptybout');
    const { stdout, exitCode } = await user.ptybout(['demo']);
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/wins on score[^]*39\/39/)]);
    expect((await user.ptybout(['replay', 'demo'])).stdout).toContain('wins on score');
  },
);
