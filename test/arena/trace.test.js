import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTraceLine } from '../../src/arena/trace.ts';

const hex = (text) => `"${Buffer.from(text).toString('hex').replace(/../g, '\\x$&')}"`;

test('any arguments come back whole', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' })), (argv) => {
      const line = `[pid    42] execve(${hex('/bin/x')}, [${argv.map(hex).join(', ')}], 0x7ffd /* 5 vars */) = 0`;
      expect(parseTraceLine(line)).toEqual({ pid: 42, is: 'exec', argv });
    }),
  );
});

test('an exit and a death by signal are told apart', () => {
  expect(parseTraceLine('[pid 7] +++ exited with 137 +++').exit).toEqual({ code: 137, signal: null });
  expect(parseTraceLine('[pid 7] +++ killed by SIGSEGV (core dumped) +++').exit).toEqual({
    code: null,
    signal: 'SIGSEGV',
  });
});

test("another program's error is not a trace line", () => {
  expect(parseTraceLine('bwrap: No permissions to create new namespace')).toBeUndefined();
});

test('a line cut anywhere does not throw', () => {
  const line = `[pid 42] execve(${hex('/x')}, [${hex('x')}, ${hex('long')}..., ...], 0x1 /* 1 var */) = 0`;
  for (let end = 0; end <= line.length; end++) expect(() => parseTraceLine(line.slice(0, end))).not.toThrow();
});
