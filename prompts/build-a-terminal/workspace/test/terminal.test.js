import assert from 'node:assert/strict';
import test from 'node:test';
import { Terminal } from '../src/terminal.js';

function show(columns, rows, ...writes) {
  const terminal = new Terminal(columns, rows);
  for (const text of writes) terminal.write(Buffer.from(text));
  return terminal.snapshot();
}

test('lines scroll into the scrollback', () => {
  const expected = { lines: ['two', '3'], cursor: { row: 2, column: 2 }, scrollback: ['one'] };
  assert.deepEqual(show(5, 2, 'one\r\ntwo\r\n3'), expected);
});

test('a full line wraps only when more follows', () => {
  assert.deepEqual(show(3, 2, 'abc').cursor, { row: 1, column: 3 });
  assert.deepEqual(show(3, 2, 'abcd').lines, ['abc', 'd']);
});

test('a sequence may be split between writes', () => {
  assert.deepEqual(show(5, 2, '\x1b[2', ';3Hx').lines, ['', '  x']);
});

test('overwriting half of a wide character blanks the rest', () => {
  assert.deepEqual(show(5, 1, '日本\rx').lines, ['x 本']);
});
