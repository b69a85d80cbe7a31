import { readFileSync } from 'node:fs';
import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { comparePairs, isDecided } from '../../src/series/compare.ts';
import { passRate } from '../../src/series/stats/rates.ts';
import { bootstrap, fitRatings, ratings } from '../../src/series/stats/ratings.ts';
import { binomialTest, moreUnits, sequentialTest, signFlipTest } from '../../src/series/stats/tests.ts';
import { attemptOf, ledgerOf, played } from './support.js';

const reference = JSON.parse(readFileSync(new URL('reference.json', import.meta.url), 'utf8'));
const gameOf = ([first, second, points]) => ({ first, second, points });
const gamesOf = (results) =>
  results.flatMap(([a, b, ...counts]) =>
    counts.flatMap((count, index) => Array(count).fill(gameOf([a, b, 1 - index / 2]))),
  );
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

describe(`as SciPy ${reference.scipy} has it`, () => {
  test.for(reference.binomial)('the binomial test of %i–%i', ([wins, losses, p]) => {
    expect(binomialTest(wins, losses)).toBeCloseTo(p, 10);
    expect(signFlipTest([...Array(wins).fill(1), ...Array(losses).fill(-1)]).p).toBeCloseTo(p, 10);
  });

  test.for(reference.signFlip)('the sign-flip test of %j', ([margins, p]) => {
    expect(signFlipTest(margins).p).toBeCloseTo(p, 10);
  });

  test.for(reference.sequential)('the sequential test, case %#', ([margins, p]) => {
    expect(sequentialTest(margins).p).toBeCloseTo(p, 9);
  });

  test.for(reference.passRate)('the interval of %j', ([clusters, interval]) => {
    const { low, high } = passRate(clusters.map(([passed, of]) => ({ passed, of })));
    expect([low, high]).toEqual(near(interval, 8));
  });

  test.for(reference.ratings)('the ratings of %i fighters after %j', ([fighters, results, expected]) => {
    expect(fitRatings(fighters, gamesOf(results))).toEqual(near(expected, 1));
  });

  test.for(reference.wald)(
    "Wald's intervals for %i fighters after one round of %j",
    ([fighters, results, expected]) => {
      const intervals = ratings(fighters, [[gamesOf(results)]]).flatMap(({ low, high }) => [low, high]);
      expect(intervals).toEqual(near(expected.flat(), 0));
    },
  );

  test('the bootstrap intervals, within the noise of resampling', () => {
    const [scenarios, expected] = reference.bootstrap;
    const games = scenarios.map((rounds) => rounds.map((round) => round.map(gameOf)));
    for (const [fighter, { low, high }] of bootstrap(3, games).entries()) {
      const [from, to] = expected[fighter];
      expect(Math.max(Math.abs(low - from), Math.abs(high - to))).toBeLessThan((to - from) * 0.08);
    }
  });
});

test.for([1, 3, 10])("a rating's interval holds the truth about 95% of the time, after %i rounds", (rounds) => {
  const random = randomLcg(0.5);
  const seats = [0, 1, 2].flatMap((first) => [1, 2].map((step) => ({ first, second: (first + step) % 3 })));
  const round = () => seats.map((pair) => ({ ...pair, points: Number(random() < 0.5) }));
  const estimates = Array.from({ length: 30 }, () => ratings(3, [Array.from({ length: rounds }, round)])).flat();
  const held = estimates.filter(({ low, high }) => low <= 1500 && 1500 <= high);
  expect(held.length / estimates.length).toBeGreaterThan(0.9);
});

test('ratings give each fighter as many points as it has, whatever the results', () => {
  const count = fc.oneof(fc.constant(0), fc.nat(5), fc.nat(300));
  const league = fc.array(fc.tuple(count, count), { minLength: 6, maxLength: 6 });
  const pairs = ['01', '02', '03', '12', '13', '23'].map((pair) => [...pair].map(Number));
  fc.assert(
    fc.property(league, (results) => {
      const games = results.flatMap((counts, pair) =>
        counts.flatMap((times, lost) => Array(times).fill(gameOf([...pairs[pair], 1 - lost]))),
      );
      const elo = fitRatings(4, games);
      const slopes = elo.map((rating) => (-0.02 * (rating - 1500) * Math.LN10) / 400);
      for (const { first, second, points } of games) {
        const surprise = points - 1 / (1 + 10 ** ((elo[second] - elo[first]) / 400));
        slopes[first] += surprise;
        slopes[second] -= surprise;
      }
      expect(slopes).toEqual(near([0, 0, 0, 0], 3));
    }),
  );
});

describe('in simulated series', () => {
  /** The share of series that name a winner. `spread` is how far a scenario favours a fighter, and `seat` the first seat. */
  function winnersIn(design, { edge = 0, spread = 0, seat = 0 }, runs = 1000) {
    const random = randomLcg(0.7501);
    const names = design.fighters ?? ['a', 'b'];
    const simulate = () => {
      const ledger = ledgerOf(design);
      const strengths = () => Object.fromEntries(names.map((name) => [name, spread * (random() - 0.5)]));
      const on = Object.fromEntries(ledger.series.scenarios.map(({ name }) => [name, strengths()]));
      for (const [index, fixture] of ledger.fixtures.entries()) {
        const [first, second] = fixture.seats.map((name) => on[fixture.scenario][name] + (name === 'a' ? edge : 0));
        const isFirst = random() < 1 / (1 + Math.exp(second - first - seat));
        ledger.add(attemptOf(fixture, random() < 0.1 ? null : fixture.seats[isFirst ? 0 : 1]));
        if (design.sequential && index % 2 === 1 && isDecided(ledger)) break;
      }
      return comparePairs(ledger).some(({ winner, betterHere }) => winner ?? (spread === 0 && betterHere));
    };
    return Array.from({ length: runs }, simulate).filter(Boolean).length / runs;
  }

  test.for([
    ['on one scenario', { rounds: 40 }, {}],
    ['where the first seat is better', { rounds: 40 }, { seat: 1.5 }],
    ['on a few scenarios', { scenarios: 3, rounds: 12 }, {}],
    ['on a few scenarios that each favour one of them', { scenarios: 3, rounds: 12 }, { spread: 6 }],
    ['on many scenarios that each favour one of them', { scenarios: 12, rounds: 5 }, { spread: 6 }],
    ['among four', { fighters: [...'abcd'], rounds: 15 }, {}],
    ['stopping early', { rounds: 40, sequential: true }, {}, 400],
    ['stopping early on many scenarios', { scenarios: 16, rounds: 2, sequential: true }, { spread: 6 }, 400],
  ])('equals give a winner at most about 5% of the time: %s', ([, design, world, runs]) => {
    expect(winnersIn(design, world, runs)).toBeLessThanOrEqual(0.06);
  });

  test('the sequential test keeps its error rate over a thousand looks', () => {
    const random = randomLcg(0.7501);
    const tosses = () => Array.from({ length: 1000 }, () => (random() < 0.5 ? 1 : -1));
    const rate = Array.from({ length: 2000 }, tosses).filter((run) => sequentialTest(run).p <= 0.05).length / 2000;
    expect(rate).toBeLessThanOrEqual(0.05);
    expect(rate).toBeGreaterThan(0.01);
  });

  test.for([{ rounds: 40 }, { scenarios: 12 }, { rounds: 80, sequential: true }])(
    'a better fighter wins %j',
    (design) => {
      expect(winnersIn(design, { edge: 1 }, 100)).toBeGreaterThan(0.8);
    },
  );

  test.for([signFlipTest, sequentialTest])('the battles that it asks for do give about 80% power, test %#', (test) => {
    const seen = [1, 1, 1, 1, 1, 1, 1, -1, -1, -1];
    const length = seen.length + moreUnits(seen, test, 0.05);
    const random = randomLcg(0.7501);
    const tosses = () => Array.from({ length }, () => (random() < 0.7 ? 1 : -1));
    const power = Array.from({ length: 1000 }, tosses).filter((run) => test(run).p <= 0.05).length / 1000;
    expect(Math.abs(power - 0.8)).toBeLessThan(0.1);
  });
});

test('repeats of one scenario do not outweigh the others', () => {
  const [pair] = comparePairs(played({ scenarios: 8, rounds: 20 }, ({ scenario }) => (scenario === 's0' ? 'a' : null)));
  expect(pair).toMatchObject({ wins: 40, losses: 0, winner: null, betterHere: null, p: { scenario: 1 } });
  expect(pair.p.battle).toBeLessThan(1e-9);
});

test('a round with a void battle is no evidence, so a seat cannot win a series', () => {
  const [pair] = comparePairs(played({ rounds: 20 }, ({ seats }) => (seats[0] === 'a' ? 'a' : 'void')));
  expect(pair).toMatchObject({ wins: 20, losses: 0, winner: null, p: { round: 1 } });
});

test('a sequential test does not count past a battle that is still open', () => {
  const ledger = ledgerOf({ rounds: 20, sequential: true });
  const [slow, ...others] = ledger.fixtures;
  for (const fixture of others) ledger.add(attemptOf(fixture, 'b'));
  expect(isDecided(ledger)).toBe(false);
  ledger.add(attemptOf(slow, 'a'));
  expect(comparePairs(ledger)[0].winner).toBe('b');
});
