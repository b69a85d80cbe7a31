import test from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { parse } from '../src/parse.js';

// A failure should fit in a small terminal.
Error.stackTraceLimit = 0;

function check(name, text, expected) {
  test(name, () => {
    const actual = attempt(text);
    if (isDeepStrictEqual(actual, expected)) return;
    throw new Error(`got ${JSON.stringify(actual)}, want ${JSON.stringify(expected)}`);
  });
}

function attempt(text) {
  try {
    return parse(text);
  } catch (error) {
    return `${error.code} at ${error.line}:${error.column}`;
  }
}

check('pairs and comments', 'a = 1 # one\nb = "two"', { a: 1, b: 'two' });
check('arrays and inline tables', 'a = [1, { b.c = true }]', { a: [1, { b: { c: true } }] });
check('CRLF line ends', 'a = 1\r\nb = 2\r\n', { a: 1, b: 2 });
check('duplicate keys', 'a = 1\na = 2', 'duplicate at 2:1');
check('two sections', '[a]\n[b]', { a: {}, b: {} });
check('digit separators', 'n = 1_000_000', { n: 1000000 });
check('emoji escapes', 's = "\\u{1F680}"', { s: '🚀' });
