import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { programs, User } from '../support/user.js';

describe.concurrent('a fighter on its PTY', () => {
  test('has all its output recorded, however fast it exits', async () => {
    const user = new User();
    const printf = "printf '%020000dEND' 0";
    for (let round = 0; round < 10; round++) {
      const battle = await user.battle(programs({ a: printf, b: printf, c: printf, d: printf }));
      for (const name of 'abcd') expect(battle.bytes(`${name}.out`).toString()).toBe(`${'0'.repeat(20000)}END`);
    }
  });

  test('has bytes that are not text recorded exactly', async () => {
    const battle = await new User().battle(
      programs({ a: `stty raw; node -e 'process.stdout.write(Buffer.from([...Array(256).keys()]))'` }),
    );
    expect([...battle.bytes('a.out').subarray(0, 256)]).toEqual([...Array(256).keys()]);
  });

  test('dies by a signal or exits with 137, and the two are told apart', async () => {
    const { fighters } = await new User().battle(programs({ a: 'kill -KILL $$', b: 'exit 137' }));
    expect(fighters.a).toMatchObject({ end: 'killed', exit: { code: null, signal: 'SIGKILL' } });
    expect(fighters.b).toMatchObject({ end: 'exited', exit: { code: 137, signal: null } });
  });

  test('shows a character that was split across reads', async () => {
    const battle = await new User().battle(programs({ a: "printf '\\342\\234'; sleep .2; printf '\\223\\n'" }));
    expect((await battle.screen('a')).trim()).toBe('✓');
  });

  test('has a controlling terminal of the size asked for, in UTF-8 mode', async () => {
    const battle = await new User().battle([
      ...programs({ a: 'stty size </dev/tty; stty -a | grep -o " iutf8"' }),
      '--size',
      '91x17',
    ]);
    expect(battle.output('a')).toBe('17 91\n iutf8\n');
  });

  test.each([
    ['the cursor', '\\033[6n', '\x1b[1;1R'],
    ['the device', '\\033[c', '\x1b[?1;2c'],
    ['the background', '\\033]11;?\\007', '\x1b]11;rgb:0000/0000/0000\x1b\\'],
    ['the version', '\\033[>q', '\x1bP>|ptybout\x1b\\'],
    ['program status', '\\033]7501;?\\007', '\x1b]7501;?\x1b\\'],
  ])('gets exactly one answer when it asks about %s', async (_, query, reply) => {
    const a = `stty raw -echo; printf '${query}'; head -c ${reply.length} | wc -c; sleep .2`;
    const battle = await new User().battle(programs({ a }));
    expect(battle.bytes('a.in').toString()).toBe(reply);
    expect(battle.output('a')).toContain(String(reply.length));
  });

  test('cannot hang the emulator with a huge repeat, or with queries whose answers it never reads', async () => {
    const a =
      "stty raw -echo; printf 'x\\033[2000000000b\\033[2000000000L\\033[2000000000S\\033[2000000000I'; yes $'\\033[6n' | head -c 2000000";
    const battle = await new User().battle(programs({ a }));
    expect(battle.fighters.a.end).toBe('exited');
  });

  test('has every short command in its feed, with how it ended', async () => {
    const battle = await new User().battle(programs({ a: 'for i in $(seq 100); do /bin/true; done; ls "no such"; :' }));
    expect(battle.fighters.a.commands).toBe(102);
    expect(battle.events('command').at(-1).text).toBe("ls 'no such'");
    expect(battle.events('command-end').map(({ ok }) => ok)).toEqual([...Array(101).fill(true), false]);
  });
});

describe.concurrent('a record', () => {
  test('is shown with none of its queries, as it stood at any time', async () => {
    const battle = await new User().battle(
      programs({ a: "stty -echo; printf 'a\\033[c\\033[6nb\\n'; sleep 2; echo later" }),
    );
    expect((await battle.screen('a')).trimEnd()).toBe('ab\nlater');
    expect((await battle.screen('a', '--at', '1.9')).trimEnd()).toBe('ab');
  });

  test('plays in scriptreplay', async () => {
    const battle = await new User().battle(programs({ a: 'echo one; sleep .1; echo two' }));
    const files = ['--log-timing', join(battle.folder, 'a.timing'), '--log-out', join(battle.folder, 'a.out')];
    expect((await execa('scriptreplay', files)).stdout).toBe('one\r\ntwo\r\n');
  });
});
