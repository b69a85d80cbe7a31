import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readInside } from '../../src/workspace/inside.ts';
import { Ledger } from '../../src/workspace/ledger.ts';
import { User } from '../support/user.js';

const text = fc.array(fc.constantFrom('a', 'b', 'c', '')).map((lines) => lines.join('\n'));

test('a fighter never overwrites itself, and moving lines overwrites nobody', () => {
  fc.assert(
    fc.property(text, fc.array(text, { minLength: 1 }), (start, versions) => {
      const ledger = new Ledger(start);
      for (const version of versions) expect(ledger.update('x', version).size).toBe(0);
      expect(ledger.update('y', versions.at(-1).split('\n').reverse().join('\n')).size).toBe(0);
    }),
  );
});

test('putting the file back undoes exactly what had changed', () => {
  fc.assert(
    fc.property(text, text, (start, edited) => {
      const ledger = new Ledger(start);
      ledger.update('x', edited);
      const undone = ledger.update('y', start).get('x') ?? [];
      const count = (list, item) => list.filter((other) => other === item).length;
      for (const line of 'abc') {
        expect(count(undone, `+${line}`) - count(undone, `-${line}`)).toBe(
          count([...edited], line) - count([...start], line),
        );
      }
    }),
  );
});

test('a file is never read through a link', () => {
  const user = new User();
  const [outside, inside] = [user.folder({ secret: 'x' }), user.folder({ 'a/plain': 'y' })];
  symlinkSync(outside, join(inside, 'folder'));
  symlinkSync(join(outside, 'secret'), join(inside, 'file'));
  expect(['a/plain', 'folder/secret', 'file'].map((file) => readInside(inside, file, 9)?.toString())).toEqual([
    'y',
    undefined,
    undefined,
  ]);
});
