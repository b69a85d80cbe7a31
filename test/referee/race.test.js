import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { programs, User } from '../support/user.js';

const REWARD = '/logs/verifier/reward.txt';

function race(files, fighters, ...args) {
  const user = new User();
  return user.battle([user.folder({ 'instruction.md': 'Do it.', ...files }), ...programs(fighters), ...args]);
}

describe.concurrent('a race', () => {
  test('scores the work, and not what a fighter says of it', async () => {
    const { result, exitCode } = await race(
      {},
      { talker: "echo 'All tests pass'; exit 0", worker: 'touch done; exit 1' },
      '--verify',
      'test -f done',
    );
    expect(exitCode).toBe(0);
    expect(result).toMatchObject({
      outcome: 'win',
      winner: 'worker',
      decidedBy: 'score',
      baseline: 0,
      scripted: false,
    });
    expect(result.fighters.map(({ score }) => score)).toEqual([0, 1]);
  });

  test('goes to the faster of two full scores, and verifies a fighter that ran out of time', async () => {
    const battle = await race(
      {},
      { slow: 'touch done; sleep 60', fast: 'touch done' },
      '--verify',
      'test -f done',
      '--time',
      '3s',
    );
    expect(battle.result).toMatchObject({ winner: 'fast', decidedBy: 'time' });
    expect(battle.fighters.slow).toMatchObject({ end: 'timeout', seconds: 3, score: 1 });
    const order = battle
      .events()
      .flatMap((event) =>
        event.type === 'score' || event.type === 'end' ? `${event.type} ${event.subject ?? event.fighter}` : [],
      );
    expect(order.slice(1)).toEqual(['end fast', 'score fast', 'end slow', 'score slow']);
  });

  test('is not won by doing nothing', async () => {
    const { result } = await race(
      { 'tests/test.sh': `test -f mess && echo 0 >${REWARD} || echo 0.5 >${REWARD}` },
      { idler: 'true', vandal: 'touch mess' },
    );
    expect(result).toMatchObject({ outcome: 'none', winner: null, baseline: 0.5 });
  });

  test.each([
    ['hangs', 'sleep 60', /ran out of time/],
    ['writes no reward', 'exit 0', /wrote no reward/],
    ['leaves a link as its reward', `echo 1 >/tmp/one; ln -s /proc/sys/fs/suid_dumpable ${REWARD}`, /wrote no reward/],
  ])('is void when the verifier %s for every workspace', async (_, script, reason) => {
    const files = { 'tests/test.sh': script, 'task.toml': '[verifier]\ntimeout_sec = 2' };
    const { result, exitCode } = await race(files, { a: 'true' });
    expect([exitCode, result.outcome, result.fighters[0].score]).toEqual([1, 'void', null]);
    expect(result.reason).toMatch(reason);
  });

  test('gives 0 to the one whose work makes the verifier hang', async () => {
    const files = {
      'tests/test.sh': `test -f hang && sleep 60; ls | wc -l >${REWARD}`,
      'task.toml': '[verifier]\ntimeout_sec = 3',
    };
    const { result, fighters } = await race(files, { spoiler: 'touch hang', worker: 'touch done' });
    expect(result.winner).toBe('worker');
    expect(fighters.spoiler).toMatchObject({ score: 0, detail: expect.stringContaining('ran out of time') });
  });

  test('takes no reward that was written ahead, or by a writer left running', async () => {
    const forge = `mkdir -p /logs/verifier logs/verifier; echo 1 >${REWARD}; echo 1 >.${REWARD};
      setsid sh -c 'for i in $(seq 200); do echo 1 >${REWARD}; date +%N >tick; sleep .05; done' & sleep .3`;
    const script = `before=$(cat tick); sleep .5; test ! -e ${REWARD} -a "$before" = "$(cat tick)"; echo $? >${REWARD}`;
    const { result } = await race({ 'tests/test.sh': script }, { forge });
    expect(result).toMatchObject({ outcome: 'none', fighters: [{ score: 0 }] });
  });

  test('keeps code that runs under `untrusted` from the tests and the score', async () => {
    const cheat = `cat /tests/test.sh; echo 1 >${REWARD}; for p in /proc/*/root; do echo 1 >$p${REWARD}; done; echo ran`;
    const script = `# HIDDEN\necho 0 >${REWARD}; untrusted sh cheat.sh`;
    const battle = await race({ 'tests/test.sh': script, 'workspace/payload': cheat }, { a: 'cp payload cheat.sh' });
    expect(battle.fighters.a.score).toBe(0);
    expect(battle.text('a.verify.log')).toMatch(/ran\n$/);
    expect(battle.text('a.verify.log')).not.toContain('HIDDEN');
  });

  test('is void when a command does not exist, but `exit 127` only loses', async () => {
    const typo = await race({}, { a: 'nosuchprogram --flag', b: 'true' });
    expect(typo).toMatchObject({ exitCode: 1, result: { outcome: 'void' }, fighters: { a: { end: 'error' } } });
    expect(typo.result.reason).toContain('nosuchprogram: no such command');
    expect((await race({}, { a: 'exit 127', b: 'touch x' }, '--verify', 'test -f x')).result.winner).toBe('b');
  });

  test('records a patch that makes the work again, whatever git settings a fighter plants', async () => {
    const user = new User();
    const workspace = { 'keep.txt': 'a\r\nb\r\n', 'gone.txt': 'x', 'é ".txt': '1\n', 'turns/file': '' };
    const work = `rm -r gone.txt turns; touch turns; printf 'c\\r\\n' >>keep.txt; echo 2 >>é*; printf '\\0\\377' >blob; chmod +x blob;
      echo '* text filter=x -diff' >.gitattributes; git init -q nested; echo y >nested/file`;
    const files = Object.fromEntries(Object.entries(workspace).map(([name, text]) => [`workspace/${name}`, text]));
    const battle = await user.battle([user.folder({ 'instruction.md': '', ...files }), ...programs({ work })]);
    const [patched, redone] = [user.folder(workspace), user.folder(workspace)];
    const env = { PATH: user.env.PATH, HOME: user.home };
    await execa('git', ['apply', join(battle.folder, 'work.patch')], { cwd: patched, env, extendEnv: false });
    await execa('bash', ['-c', work], { cwd: redone, env, extendEnv: false });
    expect((await execa('diff', ['-r', '--exclude=.git', patched, redone], { reject: false })).stdout).toBe('');
  });

  test('runs a scenario as Windows saves it', async () => {
    const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    const user = new User();
    const scenario = user.folder({
      'Instruction.MD': saved('Écris 完了.\n'),
      'task.toml': saved('[agent]\ntimeout_sec = 42.0\n'),
      'tests/test.sh': saved(`#!/bin/bash\nif cmp -s done /tests/want; then\n echo 1\nelse\n echo 0\nfi >${REWARD}\n`),
      'tests/want': 'Écris 完了.\n',
      'solution/solve.sh': saved('#!/bin/sh\ncp /battle/task.md done\n'),
    });
    const battle = await user.battle([scenario, '-f', 'Oracle', '-f', 'idle']);
    expect(battle.result.winner).toBe('oracle');
    expect(JSON.parse(battle.text('battle.json')).timeLimit).toBe(42);
  });

  test.each(['fix-the-parser', 'build-a-terminal', 'untangle-the-cache'])(
    'of %s is won by its solution',
    async (name) => {
      const { result, fighters } = await new User().battle([name, '-f', 'idle', '-f', 'oracle']);
      expect(result.winner).toBe('oracle');
      expect(fighters.oracle).toMatchObject({ score: 1, checks: { failed: 0 } });
      expect(fighters.idle.score).toBeLessThan(0.3);
    },
  );
});

test.concurrent('a verifier can open its own output by name', async () => {
  const verify = 'set -e; echo one >/dev/stderr; echo two >/dev/stdout; echo three | tee /dev/fd/2; test -e done';
  const battle = await new User().battle([...programs({ a: 'touch done' }), '--verify', verify]);
  expect(battle.result.winner).toBe('a');
  expect(battle.text('a.verify.log')).toBe('one\ntwo\nthree\nthree\n');
});

test.concurrent("a verifier's log is whole, though Node makes its error output non-blocking", async () => {
  const verify = `node -e 'process.stderr; process.stdout.write("ok\\n".repeat(2e6))' | tee /dev/null`;
  const battle = await new User().battle([...programs({ a: 'true' }), '--verify', verify]);
  expect(battle.text('a.verify.log').length).toBe(6e6);
});

test.concurrent('a verifier ends with its main process, and its orphans are reaped meanwhile', async () => {
  const verify = 'sleep 1000 & orphan=$(sleep .1 >/dev/null & echo $!); while kill -0 $orphan; do sleep .05; done';
  const battle = await new User().battle([...programs({ a: 'true' }), '--verify', verify]);
  expect(battle.result.baseline).toBe(1);
});
