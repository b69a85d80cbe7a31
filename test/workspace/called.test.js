import fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { calledBy } from '../../src/workspace/called.ts';

const FILES = {
  'package.json': JSON.stringify({
    bin: 'bin/tool',
    scripts: {
      pretest: './ci/before',
      test: 'npm run unit && ./bin/tool --help && npm test',
      unit: 'CI=1 bash -e "ci/all tests.sh"',
      ci: './ci/deploy',
    },
  }),
  'web/package.json': '\ufeff{ "scripts": { "check": "./check.sh; make lint" } }',
  'broken/package.json': '{',
};
const read = (file) => FILES[file];

test.each([
  ['./check.sh && /app/ci/more', ['/check.sh', '/ci/more']],
  ['cd web && sh ../ci/check', ['/ci/check']],
  ['npm ci && timeout 60 npm t', ['/ci/before', '/ci/all tests.sh']],
  ['cd web; yarn -s check', ['/web/check.sh', 'Makefile', 'GNUmakefile']],
  ['cd broken; npm test', []],
  ['npm run constructor', []],
  ['npx eslint src/a.js; node src/a.js; ./bin/tool; /usr/bin/true; ./', []],
  ['./check.sh "', []],
])('the verifier `%s` has %j protected', (command, patterns) => {
  expect(calledBy(command, read)).toEqual(patterns);
});

test('a script is protected under any name, and its neighbour is not', () => {
  const names = fc.string({ unit: fc.constantFrom(...'aé *?[]!#$"'), minLength: 1 });
  fc.assert(
    fc.property(names, (name) => {
      const rules = ignore().add(calledBy(`'./ci/${name}'`, read));
      expect([rules.ignores(`ci/${name}`), rules.ignores('ci/x')]).toEqual([true, false]);
    }),
  );
});
