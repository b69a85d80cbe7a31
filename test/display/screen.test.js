import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { eventually } from '../support/eventually.js';
import { IN_ARENA, programs, User } from '../support/user.js';
import { Window } from '../support/window.js';

const open = (fighters, args = [], options = {}) =>
  new Window(new User(), ['run', ...programs(fighters), ...args], options);
const SIZE = 'trap "stty size" WINCH; stty size; while :; do sleep .1; done';
const monitorOf = ({ pty }) => readFileSync(`/proc/${pty.pid}/task/${pty.pid}/children`, 'utf8').trim();

describe.concurrent('the screen', () => {
  test('shows terminals in colour, commands, gauges, the countdown, verification and the card', async () => {
    const verify = 'echo "ok 1"; test -f x && sleep 2';
    const window = open({ a: "printf '\\033[31mred\\033[m\\n'; touch x; ls nope; sleep 4", b: 'true' }, [
      '--verify',
      verify,
      '--time',
      '90s',
    ]);
    await window.shows(/✓ touch x[^]*✗ ls nope[^]*… sleep 4/);
    expect(window.terminal.xterm.buffer.active.getLine(2).getCell(1).getFgColor()).toBe(1);
    await window.shows(/01:2\d[^]*1 proc · \d+% · \d+ MB/);
    await window.shows(/verifying… ok 1/);
    await window.shows(/a wins on score/);
    expect(await window.quit()).toBe(0);
    expect(window.text).toMatch(/^before[^]*a wins on score[^]*Record: /);
  });

  test('follows the window with one size for all terminals, and zooms, and shows the processes', async () => {
    const window = open({ a: SIZE, b: SIZE }, [], { cols: 80, rows: 24 });
    await window.shows(/15 38.*15 38/);
    window.resize(120, 30);
    await window.shows(/19 58.*19 58/);
    window.type('p');
    await window.shows(/processes[^]*bash -c trap/);
    window.type('p\tz');
    await window.shows(/^.*\n┏ b ·[^]*19 118/);
    expect(await window.quit()).toBe(130);
  });

  test('keeps its borders straight beside wide characters', async () => {
    const window = open({ a: "printf '✅x\\n界x\\nabx\\n'; sleep 60", b: 'sleep 60' }, [], { cols: 80, rows: 24 });
    await window.shows(/abx/);
    for (const y of [2, 3, 4]) {
      const cell = (x) => window.terminal.xterm.buffer.active.getLine(y).getCell(x).getChars();
      expect([cell(3), cell(39), cell(79)]).toEqual(['x', '┃', '│']);
    }
    await window.quit();
  });

  test("lets no fighter's modes or queries out, and answers a query once", async () => {
    const a =
      "stty raw -echo; printf '\\033[>1u\\033[?1003h\\033[?25l\\033[?1049h\\033]52;c;eA==\\007\\033[6n'; head -c 6; exit 1";
    const window = open({ a });
    await window.shows(/no winner/);
    await window.quit();
    expect(window.raw).not.toMatch(/\x1b(\[>1u|\[\?1003h|\]52|\[6n)/);
    expect(window.record.bytes('a.in').toString()).toBe('\x1b[1;1R');
  });

  test("tells fighters the colours of the user's terminal", async () => {
    const window = open({
      a: "stty raw -echo; sleep 3; printf '\\033]11;?\\007'; head -c 25 | tr -d '\\033'; sleep 60",
    });
    await eventually(() => window.raw).toContain('\x1b]11;?');
    window.type('\x1b]11;rgb:ffff/ffff/fffe\x07');
    await window.shows(/rgb:ffff\/ffff\/fffe/);
    await window.quit();
  });

  test('never wipes the scrollback, however small the window gets', async () => {
    const window = open({ a: SIZE, b: SIZE });
    await window.shows(/working/);
    for (const [cols, rows] of [
      [3, 2],
      [1, 1],
      [40, 10],
    ])
      window.resize(cols, rows);
    await window.shows(/6 38[^]*q quit/);
    expect(await window.quit()).toBe(130);
    expect(window.raw).not.toMatch(/\x1b\[[23]J/);
  });

  test('survives a resize every 10 ms while programs exit', async () => {
    const window = open({ a: 'sleep .05', b: 'sleep .3' });
    let count = 0;
    const storm = setInterval(() => window.resize(90 + (count++ % 20), 30), 10);
    await window.shows(/no winner/).finally(() => clearInterval(storm));
    expect(await window.quit()).toBe(0);
  });

  test('stays live, in bounded memory, while one pane floods', async () => {
    const window = open({ a: 'yes', b: 'for i in $(seq 99); do echo tick $i; sleep .5; done' }, ['--time', '60s']);
    await window.shows(/00:5[0-5]/);
    await window.shows(/tick 9/, 5000);
    window.type('?');
    await window.shows(/move the focus/, 5000);
    expect(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${monitorOf(window)}/status`, 'utf8'))[1])).toBeLessThan(
      400_000,
    );
    await window.quit();
  });

  test('does not slow a fighter when the viewer has frozen', async () => {
    const window = open(
      { a: 'echo started; for i in $(seq 60); do head -c 9000 /dev/urandom | base64; sleep .02; done' },
      [],
      { cols: 200, rows: 60 },
    );
    await window.shows(/working/);
    window.pty.pause();
    await eventually(() => window.record.text('result.json')).toContain('"exited"');
    window.pty.resume();
    await window.shows(/no winner/);
    await window.quit();
  });

  test('shows a prompt as waiting, and a failed poll as unavailable', async () => {
    const user = new User();
    const env = { PATH: `${user.folder({ ps: '#!/bin/sh\nexit 1' })}:/usr/bin:/bin` };
    const window = new Window(user, ['run', ...programs({ a: "echo 'Trust this folder?'; read -r x" })], { env });
    await window.shows(/◆ waiting: input[^]*processes unavailable/);
    window.type('\x03');
    expect(await window.ended()).toBe(130);
  });

  test('counts a duel in, and shows the trees, the signals, the frozen loser and the deciding command', async () => {
    const a = `${IN_ARENA} sleep 2; pkill -WINCH -f '^bob '; sleep 1; pkill -KILL -f '^bob '; sleep 60`;
    const window = open({ a, b: 'echo last words; exec -a bob sleep 60' }, ['--mode', 'duel'], { cols: 140, rows: 40 });
    await window.shows(/get ready[^]*╺━┓[^]* ━┫/);
    await window.shows(/get ready[^]*╺┻╸/);
    await window.shows(/processes[^]*bob 60[^]*a → b +SIGWINCH/);
    await window.shows(
      /✗ killed \(SIGKILL\)[^]*last words[^]*a wins by knockout[^]*pkill -KILL -f '\^bob '[^]*is alive[^]*is gone/,
    );
    await window.quit();
  });

  test('has no colour under NO_COLOR', async () => {
    const window = open({ a: "printf '\\033[31;42mred\\n'; touch x" }, ['--verify', 'test -f x'], {
      env: { NO_COLOR: '1' },
    });
    await window.shows(/red[^]*a wins/);
    await window.quit();
    expect(window.raw).not.toMatch(/\x1b\[([\d;]*;)?([349][0-8]|10[0-7])(;[\d;]*)?m/);
  });

  test('is given back after a crash, with the error left to read', async () => {
    const user = new User();
    const fault = user.folder({ 'fault.cjs': "process.on('SIGUSR2', () => { throw new Error('planted fault'); });" });
    const window = new Window(user, ['run', ...programs({ a: 'sleep 60' })], {
      env: { NODE_OPTIONS: `--require "${fault}/fault.cjs"` },
    });
    await window.shows(/working/);
    process.kill(Number(monitorOf(window)), 'SIGUSR2');
    expect(await window.ended()).not.toBe(0);
    expect(window.text).toContain('planted fault');
  });
});
