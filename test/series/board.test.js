import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createElement } from 'react';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { Board } from '../../components/Board.tsx';
import { drawRows } from '../../components/Line.tsx';
import { NO_USAGE } from '../../src/model/state.ts';
import { programs, User } from '../support/user.js';
import { Window } from '../support/window.js';
import { reportOf, touchScenario } from './support.js';

test('the board shows who waits, opens a running battle, and replays a finished one', async (t) => {
  const user = new User();
  const [gate, out] = [user.folder(), user.path()];
  const fighters = programs({
    a: 'echo "at the gate"; until [ -e /gate/open ]; do sleep .05; done; touch done',
    b: "printf '\\033]7501;state=blocked:kind=question\\033\\\\'; until [ -e /gate/open ]; do sleep .05; done",
  });
  const args = [user.folder(touchScenario()), ...fighters, '--rounds=1', '--jobs=1', `--mount=${gate}:/gate`];
  const window = new Window(user, ['series', ...args, '--out', out], { cols: 80, rows: 24 });
  t.onTestFinished(() => window.pty.kill());

  await window.shows(/1 waiting[^]*▸ ● \d:\d\d +task +a vs b +◆ b waiting: question/);
  window.type('\r');
  await window.shows(/at the gate/);
  window.type('q');
  await window.shows(/standings/);
  window.type('q');
  await window.shows(/Stop the series/);
  window.type('n');

  writeFileSync(join(gate, 'open'), '');
  await window.shows(/finished[^]*2\/2[^]*a +2 +0 +0 +100%[^]*inconclusive[^]*b vs a.*\n.*▸ ■ +task +a vs b +a wins/);
  window.type('\x1b[A');
  await window.shows(/▸ ■ +task +b vs a[^]*enter replay/);
  window.type('\r');
  await window.shows(/at the gate/);
  window.type('q');
  await window.shows(/standings/);
  expect(await window.quit()).toBe(0);
  expect((await reportOf(user, out)).battles).toMatchObject({ judged: 2, assisted: 0 });
});

test.for([
  [80, 24],
  [200, 50],
  [30, 9],
])('the board fits %i×%i, keeps the chosen row in sight, and prints names as text', ([cols, rows]) => {
  const name = '名前\x1b[2J\x07';
  const row = (_, index) => ({
    key: String(index),
    scenario: index === 70 ? 'this' : name.repeat(20),
    fighters: [{ name, status: { is: index === 0 ? 'stuck' : 'working' } }, { name: 'b' }],
    phase: { is: 'running', seconds: 61 },
    worker: name,
  });
  const state = {
    ...{ scripted: true, planned: 200, judged: 3, void: 1, phase: name, secondsLeft: 90 },
    ...{ spent: { ...NO_USAGE, input: 9, usd: 1 }, budget: { unit: 'usd', amount: 5 } },
    standings: [['fighter'], ['a'], ['b']],
    findings: [name.repeat(100)],
    rows: Array.from({ length: 100 }, row),
  };
  const text = drawRows(createElement(Board, { state, chosen: 70, window: { cols, rows } })).join('\n');
  const lines = text.replace(/\x1b\[[\d;]*m/g, '').split('\n');
  expect(lines).toHaveLength(rows);
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(cols);
  expect(lines.join('')).toMatch(/Scripted model.*1 stuck.*▸ ● 1:01 +this/);
  expect(lines.join('')).not.toMatch(/[\x00-\x1f]/);
});
