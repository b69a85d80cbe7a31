import { describe, expect, test } from 'vitest';
import { eventually } from '../support/eventually.js';
import { inTmux } from '../support/programs.js';
import { programs, Record, User } from '../support/user.js';
import { Window } from '../support/window.js';

const open = (fighters, ...args) => new Window(new User(), ['run', ...programs(fighters), ...args]);

test('in tmux, a person answers a real approval prompt in each agent, and the battle is marked assisted', async ({
  onTestFinished,
}) => {
  const user = new User();
  const record = new Record(user, user.path());
  const steps = [{ run: 'touch approved' }];
  const fighters = [
    ...user.fighter('claude', 'agent = "claude"\npermission_mode = "manual"', steps),
    ...user.fighter('codex', 'agent = "codex"\napproval = "on-request"\nsettings = "."', steps, {
      'rules/default.rules': 'prefix_rule(pattern=["touch"], decision="prompt")',
    }),
  ];
  const { keys, screen, tmux } = await inTmux(
    user,
    ['run', ...fighters, '--verify', 'test -f approved', '--out', record.folder],
    onTestFinished,
  );
  await eventually(screen).toMatch(/waiting: permission 0:0[1-9].*waiting: permission 0:0[1-9]/);
  expect(await tmux('display', '-p', '#{window_bell_flag}')).toBe('1');

  for (const [name, answer] of [
    ['claude', 'Enter'],
    ['codex', 'y'],
  ]) {
    await keys('Enter');
    await eventually(screen).toContain(`takes the keyboard back from ${name}`);
    await keys(answer);
    await eventually(() => record.events('turn-end', name)).toHaveLength(1);
    await keys('C-]', 'Tab');
  }
  await eventually(screen).toContain('Assisted: a person typed');
  expect(JSON.parse(record.text('result.json'))).toMatchObject({
    assisted: true,
    fighters: Array(2).fill({ end: 'done', score: 1 }),
  });
  expect(record.events('answer')).toMatchObject(
    Array(2).fill({ by: 'person', text: 'typed at its permission prompt' }),
  );
});

describe.concurrent('at the keyboard', () => {
  test('every key and paste reaches the fighter as its own terminal would send it', async () => {
    const keys = 'q\t\x03\x1a\x1bxé界\x7f\x1b[1;5C\x1b[15~';
    const window = open({
      a: "stty raw -echo; echo one; head -c 32 >/dev/null; printf '\\033[?1h\\033[?2004htwo'; cat >/dev/null",
    });
    await window.shows(/^.one/m);
    window.type(`\r${keys}\x1b[A\x1b[200~paste\x1d\x1b[201~`);
    await window.shows(/^.*two +.$/m);
    window.type('\x1b[A\x1b[200~x\x1b[201~\x1d');
    await window.shows(/enter take over/);
    window.type('\x1b[200~q\x1b[201~?');
    await window.shows(/move the focus/);
    expect(await window.quit()).toBe(130);
    expect(window.record.bytes('a.in').toString()).toBe(`${keys}\x1b[Apaste\x1d\x1bOA\x1b[200~x\x1b[201~`);
  });

  test('vim can be used, through a resize', async () => {
    const window = open({ a: 'vim.tiny -N notes' }, '--verify', 'grep -x acb notes');
    await window.shows(/notes.*New/);
    window.type('\riab\x1b[Dc');
    await window.shows(/acb/);
    window.resize(70, 20);
    window.type('\x1b');
    await window.shows(/^║acb +║$/m);
    window.type(':wq\r');
    await window.shows(/a wins[^]*Assisted/);
    expect(await window.quit()).toBe(0);
  });

  test('only looking is not assisting', async () => {
    const window = open({ a: 'sleep 3' });
    await window.shows(/working/);
    window.type('\r\x1d');
    await window.shows(/no winner/);
    await window.quit();
    expect(JSON.parse(window.record.text('result.json')).assisted).toBe(false);
  });

  test('a pane scrolls back and is searched', async () => {
    const window = open({ a: "seq -f 'line %g.' 500; sleep 60" });
    await window.shows(/line 500\./);
    window.type('\x1b[5~');
    await window.shows(/scrolled[^]*line 470\./);
    window.type('/LINE 12\r');
    await window.shows(/line 129\./);
    window.type('n'.repeat(10));
    await window.shows(/line 12\./);
    window.type('n');
    await window.shows(/No older line holds/);
    window.type('\x1b');
    await window.shows(/line 500\./);
    await window.quit();
  });

  test('the byte inspector names what passes both ways, live and afterwards, with a filter', async () => {
    const window = open({ a: "stty raw -echo; printf '\\033[?2004h\\033[1;31mhi\\033[6n\\033[?u'; sleep 60" });
    await window.shows(/^.hi/m);
    window.type('b');
    await window.shows(
      /tty mode: raw on, echo off[^]*bracketed paste on[^]*bold, red foreground[^]*query \(cursor\).*← \\e\[1;3R[^]*NO REPLY[^]*in +reply \(cursor\)/,
    );
    window.type('/query\r');
    await eventually(() => window.text).not.toContain('bracketed');
    await window.quit();

    const inspect = (...args) => window.record.user.ptybout(['inspect', window.record.folder, 'a', ...args]);
    expect((await inspect('--filter', 'mode|reply (')).stdout).toMatch(
      /Bytes of a\n.*raw on.*\n.*bracketed paste on.*\n.*in +reply \(cursor\).*$/,
    );
    expect(JSON.parse((await inspect('--json', '--filter', 'query')).stdout).traffic).toMatchObject([
      { text: '\x1b[6n', reply: { text: '\x1b[1;3R' } },
      { reply: null },
    ]);
  });
});
