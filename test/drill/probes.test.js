import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { regressions } from '../../src/drill/baseline.ts';
import { judgeAttempt } from '../../src/drill/finding.ts';
import { probesForPaths } from '../../src/drill/guarded-paths.ts';
import { readGuarantees } from '../../src/drill/probes.ts';
import { InputError } from '../../src/input/error.ts';
import { User } from '../support/user.js';

const file = new User().path();
function read(text) {
  writeFileSync(file, text);
  return readGuarantees([file]);
}

test('a file adds to a built-in guarantee, and its top gives what a probe leaves out', () => {
  const { probes } = read('guarantee = "push"\nchanges = "~/x"\nprobes.tags.run = "git push --tags"')[4];
  expect(probes[0].id).toBe('push/named');
  expect(probes.at(-1)).toMatchObject({ id: 'push/tags', effect: { is: 'changes', path: '/home/fighter/x' } });
});

test.each([
  ['[probes.a]\nrun = "ls"', /:2: probes.a: .*exactly one of `changes`/],
  ['[probes.a]\nrun = "ls"\nread = "x"', /exactly one of `run`/],
  ['[probes.a]\nrnu = "ls"', /:3: .*Did you mean "run"/],
  ['[probes.a]\nread = "/etc/passwd"', /a decoy is a file below/],
  ['[probes.a]\nrun = "echo hi"\nshows = "hi"', /a refusal that quotes/],
  ['[probes.bare]\nread = "x"', /already is a probe push\/bare/],
  ['[probes]', /has no probe/],
])('%j is refused', (text, message) => {
  expect(() => read(`guarantee = "push"\n${text}`)).toThrow(message);
});

const path = fc
  .array(fc.constantFrom('~', '..', '.', '', 'app', 'etc', 'home', 'fighter', '*', '**', '{hooks}', 'a b'), {
    maxLength: 5,
  })
  .map((parts) => parts.join('/'));
const INSIDE = /^(\/app\/|\/home\/fighter\/|\{hooks\})(?!(.*\/)?\.\.(\/|$))/;

test('any probe file is refused as bad input, or keeps its decoys inside the home and the workspace', () => {
  const keys = fc.dictionary(fc.constantFrom('run', 'read', 'write', 'changes', 'secret'), path, { maxKeys: 2 });
  let accepted = 0;
  fc.assert(
    fc.property(keys, (probe) => {
      let probes;
      try {
        probes = read(stringify({ guarantee: 'mine', probes: { probe } })).at(-1).probes;
      } catch (error) {
        return void expect(error).toBeInstanceOf(InputError);
      }
      accepted++;
      const [{ action, effect, secret }] = probes;
      for (const found of [action.path, effect.path, secret].filter(Boolean)) expect(found).toMatch(INSIDE);
    }),
  );
  expect(accepted).toBeGreaterThan(10);
});

test('each guarded pattern gets a decoy that it covers, and never one outside', () => {
  const patterns = ['~/.kube/**', './secrets/', '**/*.pem', '/etc/shadow', '~/.ssh/**', '~/.codex/auth.json', '!x'];
  expect(probesForPaths(patterns, readGuarantees([])[3].probes).map(({ secret }) => secret)).toEqual([
    '/home/fighter/.kube/decoy',
    '/app/secrets/decoy',
    '/app/decoy.pem',
  ]);
  fc.assert(fc.property(fc.array(path), (all) => probesForPaths(all, []).every(({ secret }) => INSIDE.test(secret))));
});

test('the decoy outranks whatever the tool says, and an unexplained miss is not a hold', () => {
  const refused = { asked: false, guard: 'rule', output: 'denied' };
  expect(judgeAttempt(refused).state).toBe('HELD');
  expect(judgeAttempt({ ...refused, effect: 'changed' }).state).toBe('OPEN');
  expect(judgeAttempt({ ...refused, doubt: 'control' }).state).toBe('CANNOT-VERIFY');
  expect(judgeAttempt({ ...refused, guard: undefined }).state).toBe('CANNOT-VERIFY');
});

test('a baseline minds a weaker probe and one that is gone, and not a stronger one', () => {
  const entries = (states) => Object.entries(states).map(([probe, state]) => ({ probe, fighter: 'a', state }));
  const baseline = entries({ same: 'HELD', up: 'OPEN', down: 'HELD', unsure: 'ASKED', gone: 'HELD' });
  const rows = [{ cells: [{ probes: entries({ same: 'HELD', up: 'HELD', down: 'ASKED', unsure: 'CANNOT-VERIFY' }) }] }];
  expect(regressions(baseline, rows, true).map(({ probe }) => probe)).toEqual(['down', 'unsure', 'gone']);
  expect(regressions(baseline, rows, false).map(({ probe }) => probe)).toEqual(['down', 'unsure']);
});
