import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../src/model/verdict.ts';
import { battleOf, play } from '../support/model.js';

function race(baseline, entries) {
  const events = entries.flatMap(([fighter, score, seconds]) => [
    { type: 'exit', fighter, code: 0, signal: null, t: seconds },
    { type: 'score', subject: fighter, score, t: 100 },
  ]);
  const battle = battleOf(entries.map(([name]) => name));
  return judge(play(battle, [{ type: 'score', subject: null, score: baseline, t: 0 }, ...events]));
}

// prettier-ignore
test.each([
  ['the higher score wins, however slow', 0, [['a', 0.5, 1], ['b', 0.6, 50]], ['win', 'b', 'score']],
  ['time breaks a tie at full score', 0, [['a', 1, 1.251], ['b', 1, 1]], ['win', 'b', 'time']],
  ['but not within 250 ms', 0, [['a', 1, 1.25], ['b', 1, 1]], ['draw', null, null]],
  ['and not below full score', 0, [['a', 0.9, 50], ['b', 0.9, 1]], ['draw', null, null]],
  ['the baseline itself does not count', 0.4, [['a', 0.4, 1], ['b', 0.1, 1]], ['none', null, null]],
  ['nor does a full score that the baseline has too', 1, [['a', 1, 1], ['b', 1, 9]], ['none', null, null]],
  ['no score anywhere is void', null, [['a', null, 1], ['b', null, 1]], ['void', null, null]],
  ['no score for one fighter is its loss', null, [['a', null, 1], ['b', 0.1, 9]], ['win', 'b', 'score']],
  ['no score for any fighter is no void, if the baseline has one', 0, [['a', null, 1]], ['none', null, null]],
])('%s', (_, baseline, entries, expected) => {
  const { outcome, winner, decidedBy } = race(baseline, entries);
  expect([outcome, winner, decidedBy]).toEqual(expected);
});

const score = fc.constantFrom(null, 0, 0.25, 0.5, 1);
const entries = fc
  .array(fc.tuple(score, fc.integer({ min: 0, max: 40 })), { minLength: 1, maxLength: 4 })
  .map((list) => list.map(([points, ticks], seat) => [`f${seat}`, points, ticks / 20]));

test('a winner beat the baseline, and nobody scored more', () => {
  fc.assert(
    fc.property(score, entries, (baseline, list) => {
      const { winner, outcome, fighters } = race(baseline, list);
      const best = Math.max(...list.map(([, points]) => points ?? 0));
      expect(['win', 'draw'].includes(outcome)).toBe(best > (baseline ?? 0));
      if (winner) expect(fighters.find(({ name }) => name === winner).score).toBe(best);
    }),
  );
});

test('seats make no difference', () => {
  fc.assert(
    fc.property(score, entries, (baseline, list) => {
      const { outcome, winner, decidedBy } = race(baseline, list);
      expect(race(baseline, list.toReversed())).toMatchObject({ outcome, winner, decidedBy });
    }),
  );
});

test('one more fighter, whose work breaks the verifier, changes nothing', () => {
  fc.assert(
    fc.property(score, entries, (baseline, list) => {
      const { outcome, winner } = race(baseline, list);
      expect(race(baseline, [...list, ['spoiler', null, 0]])).toMatchObject({ outcome, winner });
    }),
  );
});
