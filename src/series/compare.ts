import { group } from 'd3-array';
import type { Attempt, Ledger } from './ledger.ts';
import { designOf, type Pair, pairsOf } from './schedule.ts';
import { binomialTest, type Evidence, moreUnits, sequentialTest, sum } from './stats/tests.ts';
import { type Tally, tally } from './tally.ts';

/** The tally is the first fighter's. */
export interface Comparison extends Tally {
  fighters: Pair;
  /** What counts as one observation: a scenario, or a round where the series has only one scenario. */
  unit: 'scenario' | 'round';
  /** With each battle, round or scenario as one observation. Only the unit's decides. */
  p: { battle: number; round: number; scenario: number | null };
  winner: string | null;
  /** Where the scenarios are too few for any winner: who is better on these alone. */
  betterHere: string | null;
  /** About what it would take to decide. */
  more: { units: number; battles: number; isLevel: boolean } | null;
}

/** A pair's two battles on one scenario, with the seats swapped. */
interface Round {
  scenario: string;
  /** Undefined unless both were judged: one alone would carry its seat's advantage. */
  margin: number | undefined;
  isSettled: boolean;
}

export function comparePairs(ledger: Ledger): Comparison[] {
  return pairsOf(ledger.series.fighters.map(({ name }) => name)).map((pair) => compare(ledger, pair));
}

/** More rounds would change nothing. */
export function isDecided(ledger: Ledger): boolean {
  return comparePairs(ledger).every(({ winner, betterHere }) => winner ?? betterHere);
}

function compare(ledger: Ledger, pair: Pair): Comparison {
  const { series } = ledger;
  const { test, alpha, hasManyScenarios } = designOf(series);
  const fixtures = ledger.fixtures.filter(({ seats }) => seats.every((name) => pair.includes(name)));
  const rounds = [...group(fixtures, ({ round, scenario }) => `${round} ${scenario}`).values()].map((both): Round => {
    const results = both.flatMap((fixture) => ledger.resultOf(fixture) ?? []);
    return {
      scenario: both[0]!.scenario,
      margin: results.length === both.length ? marginOf(results, pair[0]) : undefined,
      isSettled: both.every((fixture) => ledger.isSettled(fixture)),
    };
  });

  const marginsOf = (units: Round[][]) => {
    // A sequential test takes them in the order of the schedule, and not that in which they happen to end.
    const open = series.sequential ? units.findIndex((unit) => unit.some(({ isSettled }) => !isSettled)) : -1;
    return (open < 0 ? units : units.slice(0, open))
      .map((unit) => unit.flatMap(({ margin }) => margin ?? []))
      .flatMap((margins) => (margins.length > 0 ? sum(margins) : []));
  };
  const byRound = marginsOf(rounds.map((round) => [round]));
  const byScenario =
    series.scenarios.length > 1 ? marginsOf([...group(rounds, ({ scenario }) => scenario).values()]) : undefined;
  const [here, across] = [test(byRound), byScenario && test(byScenario)];
  const favoured = ({ p, side }: Evidence) => (p <= alpha ? pair[side > 0 ? 0 : 1] : null);
  const winner = favoured(across ?? here);

  // What is still being played is the best guess at the lead, though a sequential test cannot count it yet.
  const sofar = [...group(rounds, (round, index) => (byScenario ? round.scenario : index)).values()]
    .filter((unit) => unit.some(({ margin }) => margin !== undefined))
    .map((unit) => sum(unit.map(({ margin }) => margin ?? 0)));
  // Rounds that are added to a finished series are judged by the sequential test.
  const isExtension = !byScenario && rounds.every(({ isSettled }) => isSettled);
  const units = moreUnits(sofar, isExtension ? sequentialTest : test, alpha);
  const results = fixtures.flatMap((fixture) => ledger.resultOf(fixture) ?? []);
  const score = tally(results, pair[0]);
  return {
    fighters: pair,
    ...score,
    unit: byScenario ? 'scenario' : 'round',
    p: { battle: binomialTest(score.wins, score.losses), round: here.p, scenario: across?.p ?? null },
    winner,
    betterHere: byScenario && !hasManyScenarios ? favoured(here) : null,
    more: winner ? null : { units, battles: units * 2 * (byScenario ? series.rounds : 1), isLevel: sum(sofar) === 0 },
  };
}

function marginOf(results: Attempt[], name: string): number {
  const { wins, losses } = tally(results, name);
  return wins - losses;
}
