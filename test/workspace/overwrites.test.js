import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Overwrites } from '../../src/workspace/overwrites.ts';
import { User } from '../support/user.js';

afterEach(() => vi.useRealTimers());

/** A shared file of which b has written the second line, and which a has just emptied. */
function emptiedByA() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'setImmediate'] });
  const user = new User();
  const [start, workspace] = [0, 1].map(() => user.folder({ notes: 'one\n' }));
  const reports = [];
  const overwrites = new Overwrites(start, workspace, (event) => reports.push(event));
  const put = (text) => writeFileSync(join(workspace, 'notes'), text);
  const write = (fighter, text) => {
    overwrites.trace(fighter, { pid: 1, is: 'files', changed: ['notes'] });
    put(text);
    vi.advanceTimersByTime(25);
  };
  write('b', 'one\nb\n');
  write('a', '');
  return { overwrites, reports, put, write };
}

/** As when the monitor gets no turn on a processor. */
const stall = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

test.each([
  ['the next writer has come', ({ write }) => write('b', 'one\nb\na\nb\n')],
  ['long has passed', () => (stall(350), vi.advanceTimersByTime(25))],
])('a file seen empty in mid-write is no overwrite, when at the next look %s', (_, then) => {
  const scene = emptiedByA();
  scene.put('one\nb\na\n');
  then(scene);
  scene.overwrites.close();
  expect(scene.reports).toEqual([]);
});

test('a file that stays empty is one', () => {
  const { overwrites, reports, write } = emptiedByA();
  stall(350);
  vi.advanceTimersByTime(25);
  write('b', 'two\n');
  overwrites.close();
  expect(reports).toMatchObject([{ fighter: 'a', of: 'b', lines: ['+b'] }]);
});
