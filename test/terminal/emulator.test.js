import fc from 'fast-check';
import { expect, test } from 'vitest';
import { feed } from '../../src/terminal/internals.ts';
import { renderRows } from '../../src/terminal/rows.ts';
import { parseReport, watchStatus } from '../../src/terminal/status.ts';
import { Terminal } from '../../src/terminal/terminal.ts';

const pieces = [
  'a',
  'bc ',
  '界',
  '✅',
  'e\u0301',
  '\r\n',
  '\t',
  '\b',
  '\x1b[1;31m',
  '\x1b[48;2;1;2;3m',
  '\x1b[m',
  '\x1b[A',
  '\x1b[3G',
  '\x1b[K',
  '\x1b[P',
  '\x1b[6n',
  '\x1b]0;t\x07',
  '\x1b[?1049h',
  '\x9b',
  '\x1b',
];
const output = fc.string({ unit: fc.constantFrom(...pieces), size: 'medium' });

test('painted rows hold only text and colours, and stay inside their pane', () => {
  fc.assert(
    fc.property(output, (text) => {
      const [fighter, user] = [new Terminal({ cols: 12, rows: 4 }), new Terminal({ cols: 20, rows: 4 })];
      fighter.write(text);
      for (const [y, row] of renderRows(fighter, { left: 1, cols: 12, rows: 4, level: 3 }).entries()) {
        expect(row.replace(/\x1b\[[\d;]*[mG]/g, '')).not.toMatch(/\p{Cc}/u);
        user.write(`\x1b[${y + 1};2H${row}|`);
        expect(user.xterm.buffer.active.getLine(y).getCell(13).getChars()).toBe('|');
      }
    }),
  );
});

test.each([
  [3, '\x1b[0;38;2;255;0;0mx'],
  [2, '\x1b[0;38;5;196mx'],
  [1, '\x1b[0;91mx'],
  [0, 'x'],
])('colours are cut down to level %i', (level, expected) => {
  const terminal = new Terminal({ cols: 4, rows: 1 });
  terminal.write('\x1b[38;2;255;0;0mx');
  expect(renderRows(terminal, { left: 0, cols: 1, rows: 1, level })[0].replace(/\x1b\[0m$/, '')).toBe(expected);
});

test('a status message comes back whole, and no report throws', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), (message) => {
      const data = `state=blocked:kind=question:msg=${Buffer.from(message).toString('base64')}`;
      expect(parseReport(data)).toEqual({ id: '', report: { state: 'blocked', kind: 'question', message } });
      expect(() => parseReport(message)).not.toThrow();
    }),
  );
});

test('a program is blocked while any of its parts is', () => {
  const terminal = new Terminal({ cols: 4, rows: 1 });
  const states = [];
  watchStatus(terminal, ({ state }) => states.push(state));
  for (const data of ['working', 'working', 'blocked:id=x', 'done:id=y', 'clear:id=x', 'nonsense', 'clear']) {
    terminal.write(`\x1b]7501;state=${data}\x07`);
  }
  expect(states).toEqual(['working', 'blocked', 'working', 'idle']);
});

test('skipping the head of a flood leaves the same screen and scrollback as emulating all of it', () => {
  const plain = [
    'a',
    'some words that wrap',
    '界',
    'é',
    'e\u0301',
    '\t',
    '\r',
    '\n',
    ...Array(8).fill('\r\n'),
    '\x1b[31m',
    '\x1b[1;44m',
    '\x1b[4:3m',
    '\x1b[m',
    '\x1b[0m',
  ];
  const other = [
    '\x1b[2;3r',
    '\x1b[r',
    '\x1b[H',
    '\x1b[2A',
    '\x1b[?1049h',
    '\x1b[?1049l',
    '\x1b[4h',
    '\x1b[?7l',
    '\x1b(0',
    '\x1b7',
    '\x1b8',
    '\x1b[3b',
    '\x9b2J',
    '\x1b]0;',
    '\x07',
    '\b',
  ];
  const run = fc.string({ unit: fc.constantFrom(...plain), maxLength: 150, size: 'max' });
  const streams = fc
    .array(fc.oneof(run, fc.constantFrom(...other)), { maxLength: 8 })
    .map((parts) => Buffer.from(parts.join('')));
  const whole = (terminal) => {
    const { length, cursorX, cursorY } = terminal.xterm.buffer.active;
    return [cursorX, cursorY, ...renderRows(terminal, { left: 0, cols: 12, rows: length, level: 3, scroll: 0 })];
  };
  let skipped = 0;
  fc.assert(
    fc.property(streams, fc.integer({ min: 1, max: 300 }), (bytes, size) => {
      const [quick, full] = [0, 1].map(() => new Terminal({ cols: 12, rows: 4 }, 5));
      const take = quick.backlog.take.bind(quick.backlog);
      quick.backlog.take = (lines) =>
        ((length, kept) => ((skipped += length - kept.length), kept))(quick.backlog.length, take(lines));
      for (let offset = 0; offset < bytes.length; offset += size) quick.write(bytes.subarray(offset, offset + size));
      feed(full.xterm, bytes);
      expect(whole(quick)).toEqual(whole(full));
    }),
    { numRuns: 1000 },
  );
  expect(skipped).toBeGreaterThan(10_000);
});
