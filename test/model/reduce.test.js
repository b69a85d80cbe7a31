import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eventSchema } from '../../src/model/events.ts';
import { clean, toJson } from '../../src/model/format.ts';
import { reduce } from '../../src/model/reduce.ts';
import { resultSchema } from '../../src/model/result.ts';
import { initialState } from '../../src/model/state.ts';
import { judge } from '../../src/model/verdict.ts';
import { battleOf, play } from '../support/model.js';

const battle = battleOf(['a', 'b'], { timeLimit: 20 });
const one = fc.constantFrom;
const event = (type, fields) =>
  fc.record(
    { type: one(type), fighter: one('a', 'b'), t: fc.nat(80).map((n) => n / 4), ...fields },
    { noNullPrototype: true },
  );
const usage = fc.record({
  input: fc.nat(99),
  cacheWrite: fc.nat(9),
  cacheRead: fc.nat(9),
  output: fc.nat(99),
  usd: one(null, 0.5),
});
const claims = [
  event('report', { state: one('idle', 'working', 'blocked', 'done', 'error') }),
  event('turn-end', { background: fc.nat(1) }),
  event('command', { id: one('1', '2'), text: fc.string() }),
  event('command-end', { id: one('1', '2'), ok: one(true, false, null) }),
];
const facts = [
  event('request', { main: fc.boolean(), model: one('m') }),
  event('reply', {
    main: fc.boolean(),
    outcome: one('ok', 'rejected', 'dropped'),
    final: fc.boolean(),
    text: fc.string(),
    usage,
  }),
  event('poll', { load: one(null), output: fc.nat(9) }),
  event('exit', { code: one(0, 1), signal: one(null) }),
];
const listOf = (kinds) =>
  fc.array(fc.oneof(...kinds), { maxLength: 40, size: 'max' }).map((list) => list.sort((a, b) => a.t - b.t));
const events = listOf([...claims, ...facts]);

function freeze(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

test('the reducer changes nothing that it is given, and recorded events fold to the same state', () => {
  fc.assert(
    fc.property(events, (list) => {
      const live = list.reduce((state, next) => reduce(freeze(state), freeze(next)), initialState(battle));
      const recorded = list.map((next) => eventSchema.parse(JSON.parse(toJson(next))));
      expect(recorded.reduce(reduce, initialState(battle))).toEqual(live);
    }),
  );
});

test('every fighter has ended by the time limit, and the result is well formed', () => {
  fc.assert(
    fc.property(events, (list) => {
      const state = play(battle, list, 20);
      resultSchema.parse(judge(state));
      if (!state.halt) for (const { end } of state.fighters) expect(end.seconds).toBeLessThanOrEqual(20);
    }),
  );
});

test('usage is the sum over replies, whatever else happens', () => {
  fc.assert(
    fc.property(events, (list) => {
      const sum = list.reduce((total, next) => total + ((next.fighter === 'a' && next.usage?.output) || 0), 0);
      expect(play(battle, list).fighters[0].usage.output).toBe(sum);
    }),
  );
});

test('hooks and screens alone neither finish a fighter nor void a battle', () => {
  fc.assert(
    fc.property(listOf(claims), (list) => {
      expect(play(battle, list, 20)).toMatchObject({
        halt: null,
        fighters: Array(2).fill({ end: { end: 'timeout' } }),
      });
    }),
  );
});

test('cleaned text and JSON hold no control character', () => {
  const text = fc.string({ unit: one('\x1b', '[', ']', '\x07', '\x9b', '\r', '\n', '2J', 'a', '\u202e', '界') });
  fc.assert(
    fc.property(text, (dirty) => {
      expect(clean(dirty)).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(toJson(dirty)).not.toMatch(/\p{Cc}/u);
      expect(JSON.parse(toJson(dirty))).toBe(dirty);
    }),
  );
});
