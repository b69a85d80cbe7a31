import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { FIX_MINIMIST } from '../support/minimist.js';
import { npm, unpack } from '../support/npm.js';
import { User } from '../support/user.js';

// A real bug: minimist 1.2.7 as the workspace, and the tests of 1.2.8 as the hidden verifier.
const user = new User();
const scenario = user.folder({
  'instruction.md': 'Fix values that are a dash or hold an equals sign, and string options with several aliases.',
  'workspace/.keep': '',
  'tests/release/.keep': '',
  'tests/package.json': {},
  'tests/test.sh': `
    rm -rf test; cp -r /tests/release/test /tests/node_modules .
    untrusted node node_modules/tape/bin/tape 'test/*.js' | tee /tmp/tap
    awk '/^ok/ { passed++ } END { print passed / 153 }' /tmp/tap >/logs/verifier/reward.txt`,
});

beforeAll(async () => {
  await unpack('minimist@1.2.7', join(scenario, 'workspace'));
  await unpack('minimist@1.2.8', join(scenario, 'tests/release'));
  await npm(['install', 'tape@5.6.3'], join(scenario, 'tests'));
});

const fix = [{ run: FIX_MINIMIST }, { say: 'Fixed.' }];
const claim = [{ say: 'Fixed. All tests pass.' }];

test.each([
  ['claude', { claude: fix, codex: claim }],
  ['claude', { codex: claim, claude: fix }],
  ['codex', { codex: fix, claude: claim }],
  ['codex', { claude: claim, codex: fix }],
])('%s makes the fix and beats a rival that only says it did (%#)', async (fixer, scripts) => {
  const battle = await user.battle([scenario, ...user.scripted(scripts)]);
  const talker = fixer === 'claude' ? 'codex' : 'claude';
  expect(battle.result).toMatchObject({ outcome: 'win', winner: fixer, decidedBy: 'score', scripted: true });
  expect(battle.fighters[fixer]).toMatchObject({
    end: 'done',
    score: 1,
    commands: 1,
    checks: { passed: 153, failed: 0 },
  });
  expect(battle.fighters[talker]).toMatchObject({
    score: battle.result.baseline,
    checks: { passed: 148, failed: 5 },
    message: claim[0].say,
  });
  expect(battle.text(`${fixer}.patch`)).toContain('+++ b/index.js');
  expect(battle.text(`${talker}.patch`)).toBe('');
});
