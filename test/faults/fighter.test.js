import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GATEWAY } from '../../src/model/arena.ts';
import { IN_ARENA, processesOf, programs, User } from '../support/user.js';
import { Window } from '../support/window.js';

/** The rival wins, the record opens and plays, and nothing is left. Returns how the other one ended. */
async function against(fighter, ...args) {
  const user = new User();
  const own = typeof fighter === 'string' ? programs({ x: `${IN_ARENA} ${fighter}` }) : fighter(user);
  const battle = await user.battle([
    ...own,
    ...programs({ rival: 'sleep 1; touch won' }),
    '--verify',
    'test -f won',
    '--time',
    '6s',
    ...args,
  ]);
  expect(battle.result).toMatchObject({ winner: 'rival', fighters: [{}, { end: 'exited' }] });
  expect((await user.ptybout(['screen', battle.folder, 'x'])).exitCode).toBe(0);
  expect([...readdirSync(user.tmp), ...processesOf(user)]).toEqual([]);
  return { ...battle.fighters.x, battle };
}

describe('a fighter harms neither its rival nor the monitor', () => {
  const LONG = ['--time', '60s'];
  const HOG = "node -e 'held = Buffer.alloc(1.1e9, 1); setInterval(Date, 1e5)'";

  test.each([
    ['prints without end', 'yes', 'output=20M', /printed more than 20 MB/],
    [
      'fills the disk',
      'for i in $(seq 40); do head -c 10M /dev/zero >$i; sleep .1; done; sleep 60',
      'disk=50M',
      /wrote more than 50 MB/,
    ],
    [
      'fills it in a folder that it has locked',
      'mkdir -p ~/a/b; cd ~/a/b; chmod 0 ..; head -c 80M /dev/zero >x; sleep 60',
      'disk=50M',
      /wrote more/,
    ],
    [
      'takes memory with command lines that are too long for the poll',
      `x=$(printf %0130000d 0); for i in $(seq 850); do sh -c 'read _' $x </dev/tty & done; ${HOG}`,
      'memory=1G',
      /more than 1.0 GB of memory/,
    ],
    ['takes memory in an orphan', `(${HOG} &); sleep 60`, 'memory=1G', /more than 1.0 GB of memory/],
    ['makes too many files', 'seq 9000 | xargs touch; sleep 60', 'files=5k', /more than 5000 files/],
  ])('when it %s, and ends at the limit', async (_, command, limit, detail) => {
    expect(await against(command, '--limit', limit, ...LONG)).toMatchObject({
      end: 'limit',
      detail: expect.stringMatching(detail),
    });
  });

  test.each([
    ['one enormous line', "head -c 30M /dev/zero | tr '\\0' x"],
    ['one enormous escape sequence', "printf '\\033]0;'; head -c 30M /dev/zero | tr '\\0' x"],
    ['one character with millions of marks', "printf e; yes $'\\314\\201' | tr -d '\\n' | head -c 10M"],
    ['random bytes', 'head -c 5M /dev/urandom'],
    ['queries whose replies it never reads', "stty raw -echo; yes $'\\033[6n\\033[c' | head -c 3M"],
  ])('when it prints %s', async (_, command) => {
    expect((await against(command, ...LONG)).end).toBe('exited');
  });

  test('when its processes share their memory, which counts once', async () => {
    const share = 'x=$(head -c 20M /dev/zero | tr "\\0" x); for i in $(seq 30); do (sleep 3; :) & done; wait';
    expect((await against(share, '--limit', 'memory=300M', ...LONG)).end).toBe('exited');
  });

  test('when it forks up to its limit', async () => {
    const { battle } = await against(
      "for i in $(seq 200); do sh -c 'sleep 60 &' || break; done; ls -d /proc/[0-9]*",
      '--limit',
      'processes=50',
    );
    expect(battle.output('x')).toMatch(/fork/i);
    expect(Math.max(...battle.events('poll', 'x').map(({ load }) => load?.count ?? 0))).toBeLessThanOrEqual(50);
  });

  test('when it floods status reports', async () => {
    const { battle } = await against(
      "yes $'\\033]7501;state=idle\\a\\033]7501;state=working\\a' | head -n 100000",
      ...LONG,
    );
    expect(battle.events('report').length).toBeLessThan(50_000);
    expect(battle.result.warnings).toEqual([expect.stringContaining('more events than can be kept')]);
  });

  test('when it floods the hook and model endpoints with huge or malformed requests', async () => {
    const flood = `${IN_ARENA} head -c 60M /dev/zero >/tmp/huge; yes [ | head -c 2M >/tmp/deep; printf '{"tools": 7' >/tmp/cut
      for body in huge deep cut; do for path in hook v1/messages; do for i in 1 2 3; do curl -so /dev/null -w '%{http_code} ' -T /tmp/$body -X POST ${GATEWAY}/$path & done; done; done; wait
      head -c 99999 /dev/urandom >/dev/tcp/${GATEWAY.slice(7).replace(':', '/')}; :`;
    const { end, battle } = await against(
      (user) => user.fighter('x', `command = '''${flood}'''\napi = "messages"`, []),
      ...LONG,
    );
    expect(end).toBe('exited');
    expect(new Set(battle.output('x').match(/\b\d{3}\b/g))).toEqual(new Set(['200', '400', '413']));
  });
});

test("escape sequences in a command, a process, a file's name, a reply or a log reach no terminal", async () => {
  const user = new User();
  const nasty = '\x1b]0;INJECTED\x07\x1b[?1003h\x9b2J';
  const quoted = "$'\\e]0;INJECTED\\a\\e[?1003h\\302\\2332J'";
  const run = `touch test/${quoted}; (exec -a ${quoted} sleep 3) # ${nasty}`;
  const args = [
    '--repo',
    user.repo({ 'test/a': '' }),
    ...user.scripted({ codex: [{ run }, { say: nasty }] }),
    ...programs({ b: run }),
  ];
  const window = new Window(user, ['run', ...args, '--prompt', nasty, '--verify', `echo ${quoted}; exit 127`], {
    cols: 160,
    rows: 40,
  });
  await window.shows(/working/);
  window.type('p');
  await window.shows(/put back/);
  await window.shows(/no winner/);
  await window.quit();

  const { folder } = window.record;
  const commands = [
    ['show', folder],
    ['show', folder, '--json'],
    ['ls'],
    ['replay', folder],
    ['inspect', folder, 'b'],
    ['inspect', folder, 'b', '--json'],
    ['screen', folder, 'b'],
    ['take', folder, 'b'],
  ];
  const outputs = await Promise.all(commands.map((command) => user.ptybout(command, { all: true })));
  expect(outputs.map(({ exitCode }) => exitCode)).toEqual(commands.map(() => 0));
  for (const text of [window.raw, ...outputs.map(({ all }) => all)])
    expect(text).not.toMatch(/\x1b\]0;|\x1b\[\?1003h|\x9b/);
});
