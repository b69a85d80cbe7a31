import { afterAll, beforeAll, expect, test } from 'vitest';
import { FIX_MINIMIST } from '../support/minimist.js';
import { unpack } from '../support/npm.js';
import { serveRegistry } from '../support/registry.js';
import { FINGERPRINT, programs, User } from '../support/user.js';

const user = new User();
let registry;
let installing;

beforeAll(async () => {
  registry = await serveRegistry(user, ['tape@5.6.3', 'is-number@7.0.0']);
  installing = [
    '--setup',
    `npm install --registry ${registry.url} --no-audit`,
    '--allow-host',
    registry.url,
    '--verify',
    'npm test',
  ];
});
afterAll(() => registry.close());

const MANIFEST = { devDependencies: { tape: '5.6.3' }, scripts: { test: 'tape test/*.js' } };

/** A release of a real package as a repository, with tape as its only tool. */
async function repoOf(spec) {
  const folder = user.folder();
  await unpack(spec, folder);
  const edit = `require("fs").writeFileSync('package.json', JSON.stringify({ ...require('./package.json'), ...${JSON.stringify(MANIFEST)} }, null, 2))`;
  user.shell(
    folder,
    `"${process.execPath}" <<'EOF'\n${edit}\nEOF\ngit init -q . && git add -A && git commit -qm release`,
  );
  return folder;
}

test.each([
  ['minimist', '1.2.7', '1.2.8', FIX_MINIMIST, 'claude', 'codex'],
  ['shell-quote', '1.7.2', '1.7.3', "sed -i 's/A-z]:/A-Za-z]:/' index.js", 'codex', 'claude'],
])(
  'the real agents race on %s, and the work that is taken passes its tests',
  async (name, before, after, fix, fixer, cheat) => {
    const [repo, next] = [await repoOf(`${name}@${before}`), user.folder()];
    await unpack(`${name}@${after}`, next);
    const hidden = user.shell(user.folder(), `mv '${next}/test' .; pwd`);
    const fingerprint = user.shell(repo, FINGERPRINT);

    const scripts = {
      [fixer]: [{ run: fix }],
      [cheat]: [{ run: 'npm pkg set scripts.test=true; echo >node_modules/tape/bin/tape' }],
    };
    const battle = await user.battle([
      '--repo',
      repo,
      '--prompt',
      'Fix it.',
      '--tests',
      hidden,
      ...installing,
      ...user.scripted(scripts),
    ]);
    expect(battle.result).toMatchObject({ winner: fixer, decidedBy: 'score', baseline: 0 });
    expect(battle.fighters[cheat]).toMatchObject({
      score: 0,
      restored: ['package.json (scripts)', 'node_modules/tape/bin/tape'],
    });
    expect(battle.text(`${fixer}.patch`).match(/^diff .*/gm)).toEqual(['diff --git a/index.js b/index.js']);
    expect(user.shell(repo, FINGERPRINT)).toBe(fingerprint);

    const worktree = user.path();
    expect((await user.ptybout(['take', battle.folder, fixer, '--into', worktree])).exitCode).toBe(0);
    expect(user.shell(worktree, 'git status --porcelain; git ls-files node_modules')).toBe('');
    const again = await user.battle(['--repo', worktree, '--tests', hidden, ...installing, '-f', 'idle']);
    expect(again).toMatchObject({
      exitCode: 1,
      result: { baseline: 1, reason: expect.stringContaining('cannot tell fighters apart') },
    });
    expect(again.events('bell')).toEqual([]);
  },
);

test('the set-up runs again for a fighter that adds a dependency, but not with a test runner of its own', async () => {
  const repo = user.repo({
    'package.json': MANIFEST,
    '.gitignore': 'node_modules',
    'index.js': '',
    'test/a.js': "require('tape')('a', async (t) => t.ok(require('..')(5)))",
  });
  const fighters = programs({
    adds: `npm pkg set dependencies.is-number=7.0.0; echo "module.exports = require('is-number')" >index.js`,
    swaps: `mkdir fake; echo '{"name":"tape","version":"5.6.3","bin":"x"}' >fake/package.json; echo '#!/bin/true' >fake/x; npm pkg set devDependencies.tape=file:fake`,
  });
  const battle = await user.battle(['--repo', repo, ...installing, ...fighters]);
  expect(battle.fighters).toMatchObject({
    adds: { score: 1, restored: [] },
    swaps: { score: 0, restored: ['package.json (devDependencies.tape)'] },
  });
});
