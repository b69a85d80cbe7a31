import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { programs, User } from '../support/user.js';

describe.concurrent('records', () => {
  test('are listed, and found by id, by folder and as "last"', async () => {
    const user = new User();
    const plain = await user.ptybout(['run', ...programs({ first: 'touch x' }), '--verify', 'test -f x']);
    expect(plain.stdout).toMatch(
      /bell\n[^]*first +\$ touch x\n[^]*first wins on score[^]*Record: .*\.local\/state\/ptybout\//,
    );
    const second = await user.battle(programs({ second: 'echo hi' }));

    const rows = (await user.ptybout(['ls'])).stdout.split('\n');
    expect(rows).toEqual([
      expect.any(String),
      expect.stringContaining('first wins'),
      expect.stringContaining('second'),
    ]);
    expect((await user.ptybout(['show', rows[1].split(' ')[0]])).stdout).toContain('first wins on score');
    expect((await user.ptybout(['show', 'last', '--json'])).stdout).toBe(second.text('result.json').trim());
    expect((await user.ptybout(['screen', 'last', 'secnod'])).stderr).toContain('Did you mean "second"');
  });

  test('open when cut off, and name a broken line or a newer format', async () => {
    const user = new User();
    const { folder } = await user.battle(programs({ a: 'echo hi' }));
    rmSync(join(folder, 'result.json'));
    appendFileSync(join(folder, 'events.jsonl'), '{"t":9,"ty');
    expect((await user.ptybout(['show', folder])).exitCode).toBe(0);
    appendFileSync(join(folder, 'events.jsonl'), '\n');
    expect((await user.ptybout(['show', folder])).stderr).toMatch(/events\.jsonl:\d+: this is not JSON/);
    writeFileSync(join(folder, 'battle.json'), '{"format": 99}');
    expect((await user.ptybout(['show', folder])).stderr).toContain('Upgrade ptybout');
  });

  test("never pass a fighter's or a verifier's escape sequences on", async () => {
    const user = new User();
    const nasty = "$'\\033]0;x\\007\\033[2J\\302\\233'";
    const run = await user.ptybout([
      'run',
      ...programs({ a: `/bin/echo ${nasty}` }),
      '--verify',
      `echo ${nasty} x; exit 127`,
    ]);
    const others = await Promise.all([['show', 'last'], ['ls'], ['screen', 'last']].map((args) => user.ptybout(args)));
    expect(run.stdout).toContain('/bin/echo');
    for (const { stdout } of [run, ...others]) expect(stdout).not.toMatch(/[\x1b\x07\x9b]/);
  });

  test('`scenarios` lists the built-in ones', async () => {
    expect((await new User().ptybout(['scenarios'])).stdout).toMatch(/^fix-the-parser +race +10:00 +yes/m);
  });
});
