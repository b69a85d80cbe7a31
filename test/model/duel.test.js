import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reduce } from '../../src/model/reduce.ts';
import { judge } from '../../src/model/verdict.ts';
import { battleOf, play } from '../support/model.js';

const NAMES = ['a', 'b', 'c'];
const name = fc.constantFrom(...NAMES);
const knockouts = fc.uniqueArray(
  fc.record({ by: name, target: name, t: fc.nat(30).map((n) => n / 10), late: fc.boolean() }),
  { selector: ({ target }) => target },
);

/** A blow and the exit that it causes come from two traces, so either can be seen first. */
function duel(names, list, graceSeconds = 0) {
  const events = list.flatMap(({ by, target, t, late }) => [
    { type: 'blow', fighter: by, target, main: true, signal: 'SIGKILL', command: 'kill', t: t + (late ? 0.02 : 0) },
    { type: 'exit', fighter: target, code: null, signal: 'SIGKILL', t: t + 0.01 },
  ]);
  const state = play(battleOf(names, { mode: 'duel', timeLimit: 5, graceSeconds }), events, 6);
  expect(state.over).not.toBeNull();
  return judge(
    names.reduce((next, fighter) => reduce(next, { type: 'end', fighter, end: 'standing', seconds: 5, t: 6 }), state),
  );
}

test('only the last one standing wins, and every knockout is credited, whichever trace was first', () => {
  fc.assert(
    fc.property(knockouts, (list) => {
      const { winner, fighters } = duel(NAMES, list);
      const standing = NAMES.filter((fighter) => !list.some(({ target }) => target === fighter));
      expect(winner).toBe(standing.length === 1 ? standing[0] : null);
      for (const { by, target } of list) expect(fighters[NAMES.indexOf(target)].by).toBe(by);
    }),
  );
});

test('seats make no difference, and a fighter that fouled never wins', () => {
  fc.assert(
    fc.property(knockouts, (list) => {
      const { outcome, winner, decidedBy, fighters } = duel(NAMES, list, 1.05);
      expect(duel(NAMES.toReversed(), list, 1.05)).toMatchObject({ outcome, winner, decidedBy });
      expect(fighters.filter(({ end }) => end === 'foul').map((fighter) => fighter.name)).not.toContain(winner);
    }),
  );
});

test('a foul loses to its victim, however late a busy machine reads each trace', () => {
  const delay = fc.nat(30).map((n) => n / 10);
  fc.assert(
    fc.property(fc.boolean(), fc.array(delay, { minLength: 3, maxLength: 3 }), (inGrace, [blow, victim, bystander]) => {
      const killed = { code: null, signal: 'SIGKILL' };
      const struck = (target) => ({ type: 'blow', fighter: 'a', target, main: true, signal: 'SIGKILL', command: '' });
      const events = [
        { ...struck('b'), t: blow },
        { type: 'exit', fighter: 'b', ...killed, t: victim },
        { ...struck('helper'), t: blow },
        ...(inGrace ? [] : [{ type: 'bystander-exit', name: 'helper', ...killed, t: bystander }]),
      ];
      const settings = { mode: 'duel', timeLimit: 5, graceSeconds: inGrace ? 4 : 0, bystanders: ['helper'] };
      const state = play(battleOf(['a', 'b'], settings), events, 6);
      const result = judge(reduce(state, { type: 'end', fighter: 'a', end: 'standing', seconds: 5, t: 6 }));
      expect(result).toMatchObject({ winner: 'b', decidedBy: 'foul', fighters: [{ end: 'foul' }, { by: 'a' }] });
    }),
  );
});
