import type { Series } from './series.ts';
import { leastUnits, sequentialTest, signFlipTest, type Test } from './stats/tests.ts';

/** The chance of naming any winner in a series of equals. */
const ALPHA = 0.05;

/** One battle of the schedule, however many attempts it takes. */
export interface Fixture {
  /** Such as `r3-s1-2v1`: the round, the scenario, and the fighters by seat. */
  id: string;
  round: number;
  scenario: string;
  seats: Pair;
}

export type Pair = [string, string];

export function pairsOf<T>(items: T[]): [T, T][] {
  return items.flatMap((first, index) => items.slice(index + 1).map((second): [T, T] => [first, second]));
}

export interface Design {
  test: Test;
  /** For each pair: Bonferroni's share. */
  alpha: number;
  /** The test has enough scenarios that it could decide with each of them as one observation. */
  hasManyScenarios: boolean;
}

export function designOf({ sequential, fighters, scenarios }: Series): Design {
  const test = sequential ? sequentialTest : signFlipTest;
  const alpha = ALPHA / pairsOf(fighters).length;
  return { test, alpha, hasManyScenarios: scenarios.length >= leastUnits(test, alpha) };
}

/**
 * Round by round, so that a series that is cut short has covered all its scenarios evenly. A sequential test across
 * scenarios can only count those that are finished, so for that they go one after the other.
 */
export function schedule(series: Series): Fixture[] {
  const seatings = pairsOf([...series.fighters.entries()]).flatMap(([a, b]) => [[a, b] as const, [b, a] as const]);
  const rounds = Array.from({ length: series.rounds }, (_, index) => index + 1);
  const scenarios = [...series.scenarios.entries()];
  const battles = (round: number, [number, { name }]: (typeof scenarios)[number]) =>
    seatings.map(([[a, first], [b, second]]): Fixture => {
      const id = `r${round}-s${number + 1}-${a + 1}v${b + 1}`;
      return { id, round, scenario: name, seats: [first.name, second.name] };
    });
  return series.sequential && designOf(series).hasManyScenarios
    ? scenarios.flatMap((scenario) => rounds.flatMap((round) => battles(round, scenario)))
    : rounds.flatMap((round) => scenarios.flatMap((scenario) => battles(round, scenario)));
}
