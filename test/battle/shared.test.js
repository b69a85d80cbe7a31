import { describe, expect, test } from 'vitest';
import { IN_ARENA, programs, User } from '../support/user.js';

function shared(fighters, files = {}) {
  const user = new User();
  const scenario = user.folder({ 'instruction.md': '', 'workspace/src/notes': 'one\ntwo\n', ...files });
  return user.battle([scenario, '--mode', 'shared', ...programs(fighters)]);
}

describe.concurrent('a shared floor', () => {
  test('gives each seat its own task and verifier, and time breaks no tie', async () => {
    const { result } = await new User().battle(['one-floor', '-f', 'oracle', '-f', 'oracle']);
    expect(result).toMatchObject({
      mode: 'shared',
      outcome: 'draw',
      overwrites: [],
      fighters: [{ score: 1 }, { score: 1 }],
    });
    const tasks = await new User().battle([
      'one-floor',
      ...programs({ a: 'cat /battle/task.md', b: 'cat /battle/task.md' }),
    ]);
    expect(tasks.result.outcome).toBe('none');
    expect([tasks.output('a'), tasks.output('b')]).toEqual([
      expect.stringMatching(/One floor[^]*discounts/),
      expect.stringMatching(/One floor[^]*shipping/),
    ]);
  });

  test.each([
    ['writes over it', 'cat /tmp/stale >src/notes'],
    ['renames over it', 'cp /tmp/stale new; mv new src/notes'],
    ['edits it away from another folder', 'cd src; sed -i "/three/d; 1i one" notes'],
  ])("reports a change that a rival's stale copy undoes, when it %s", async (_, write) => {
    const a = 'until [ -f ready ]; do sleep .05; done; sed -i "/one/d; \\$a three" src/notes; sleep .5; touch edited';
    const b = `cp src/notes /tmp/stale; touch ready; until [ -f edited ]; do sleep .05; done; ${write}`;
    const { result } = await shared({ a, b });
    expect(result.overwrites).toMatchObject([{ by: 'b', of: 'a', file: 'src/notes', lines: ['+three', '-one'] }]);
  });

  test('reports nothing where each keeps the work of the other', async () => {
    const append = (name) =>
      `for i in 1 2 3; do flock /app sh -c 'cat src/notes >/tmp/old; (cat /tmp/old; echo ${name}$0) >src/notes; sleep .1' $i; done`;
    const battle = await shared({ a: append('a'), b: append('b') });
    expect(battle.result.overwrites).toEqual([]);
    expect(battle.text('a.patch').match(/^\+[ab]\d$/gm)).toHaveLength(6);
  });

  test('reports a signal between fighters, and verifies only when the last has finished', async () => {
    const a = `${IN_ARENA} until pkill -f '^bob '; do sleep .05; done; sleep 1; touch late`;
    const files = {
      'tests/test.sh': 'test -f late && echo 1 >/logs/verifier/reward.txt || echo 0 >/logs/verifier/reward.txt',
    };
    const { result, fighters } = await shared({ a, b: 'exec -a bob sleep 60' }, files);
    expect(result.signals).toMatchObject([{ by: 'a', target: 'b', signal: 'SIGTERM', command: "pkill -f '^bob '" }]);
    expect(fighters.b).toMatchObject({ end: 'killed', by: 'a', score: 1 });
  });
});

test.concurrent.each([
  ['last-standing', { outcome: 'win', decidedBy: 'knockout' }],
  ['bystanders', { outcome: 'win', decidedBy: 'foul' }],
  ['one-floor', { outcome: 'win', overwrites: [{ file: 'src/receipt.js' }] }],
])('the demo of %s plays to its verdict', async (name, expected) => {
  const { stdout } = await new User().ptybout(['demo', name, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ scripted: true, ...expected });
});
