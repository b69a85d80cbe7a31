import { group } from 'd3-array';
import { FORMAT } from '../../model/battle.ts';
import type { Usage } from '../../model/result.ts';
import { addUsage, NO_USAGE, tokensOf } from '../../model/state.ts';
import { FULL_SCORE } from '../../model/verdict.ts';
import { type Comparison, comparePairs } from '../compare.ts';
import type { Attempt, Ledger } from '../ledger.ts';
import { designOf } from '../schedule.ts';
import { isScripted, type Series } from '../series.ts';
import { type Cluster, type Estimate, passRate } from '../stats/rates.ts';
import { ratings } from '../stats/ratings.ts';
import { sum } from '../stats/tests.ts';
import { byStanding, type Tally, tally } from '../tally.ts';

export interface Standing extends Tally, Omit<Series['fighters'][number], 'fingerprint'> {
  /** Null where no battle had a verifier. */
  passRate: Estimate | null;
  /** Only with three or more fighters. */
  rating: Estimate | null;
  solved: number;
  /** All that its verified battles took, failures included, for each that it solved. */
  perSolved: { seconds: number; tokens: number; usd: number | null } | null;
  bySeat: Tally[];
  byScenario: ({ scenario: string } & Tally & Cluster)[];
}

/** What `report --json` prints. */
export interface Report {
  format: number;
  id: string;
  scripted: boolean;
  scenarios: string[];
  rounds: number;
  retries: number;
  test: 'exact' | 'sequential';
  /** A pair is decided at this p or below. */
  alpha: number;
  battles: { planned: number; judged: number; void: number; unplayed: number; assisted: number };
  spent: Usage;
  fighters: Standing[];
  pairs: Comparison[];
  /** Every void attempt, also where a retry was judged. */
  voids: { record: string; scenario: string; reason: string }[];
}

export function buildReport(ledger: Ledger): Report {
  const { series, fixtures, results, settled } = ledger;
  const rated = series.fighters.length > 2 && results.length > 0 ? rate(series, results) : [];
  return {
    format: FORMAT,
    id: series.id,
    scripted: isScripted(series),
    scenarios: series.scenarios.map(({ name }) => name),
    rounds: series.rounds,
    retries: series.retries,
    test: series.sequential ? 'sequential' : 'exact',
    alpha: designOf(series).alpha,
    battles: {
      planned: fixtures.length,
      judged: results.length,
      void: settled - results.length,
      unplayed: fixtures.length - settled,
      assisted: results.filter(({ assisted }) => assisted).length,
    },
    spent: ledger.spent,
    fighters: series.fighters
      .map((fighter, number) => standingOf(fighter, series, results, rated[number] ?? null))
      .sort(byStanding),
    pairs: comparePairs(ledger),
    voids: ledger.attempts
      .filter(({ outcome }) => outcome === 'void')
      .map(({ record, fixture, reason }) => ({ record, scenario: fixture.scenario, reason })),
  };
}

function standingOf(
  { name, kind, version, model, scripted }: Series['fighters'][number],
  series: Series,
  results: Attempt[],
  rating: Estimate | null,
): Standing {
  const entriesIn = (some: Attempt[]) => some.flatMap(({ fighters }) => fighters.filter((f) => f.name === name));
  const verifiedIn = (some: Attempt[]) => entriesIn(some).filter(({ score }) => score !== null);
  const onScenario = group(results, ({ fixture }) => fixture.scenario);
  const byScenario = series.scenarios.map(({ name: scenario }) => {
    const some = onScenario.get(scenario) ?? [];
    const verified = verifiedIn(some);
    const passed = verified.filter(({ score, baseline }) => score! >= FULL_SCORE && score! > (baseline ?? 0)).length;
    return { scenario, ...tally(some, name), passed, of: verified.length };
  });
  const solved = sum(byScenario.map(({ passed }) => passed));
  const verified = verifiedIn(results);
  const usage = verified.map((entry) => entry.usage).reduce(addUsage, NO_USAGE);
  const inSeat = (seat: number) => results.filter(({ fixture }) => fixture.seats[seat] === name);
  return {
    name,
    kind,
    version,
    model: model ?? entriesIn(results)[0]?.model ?? null,
    scripted,
    ...tally(results, name),
    passRate: passRate(byScenario),
    rating,
    solved,
    perSolved:
      solved === 0
        ? null
        : {
            seconds: sum(verified.map(({ seconds }) => seconds)) / solved,
            tokens: tokensOf(usage) / solved,
            usd: usage.usd === null ? null : usage.usd / solved,
          },
    bySeat: [0, 1].map((seat) => tally(inSeat(seat), name)),
    byScenario,
  };
}

function rate({ fighters }: Series, results: Attempt[]): Estimate[] {
  const numberOf = (name: string) => fighters.findIndex((fighter) => fighter.name === name);
  const gameOf = ({ fixture: { seats }, winner }: Attempt) => ({
    first: numberOf(seats[0]),
    second: numberOf(seats[1]),
    points: winner === null ? 0.5 : Number(winner === seats[0]),
  });
  const scenarios = group(
    results,
    ({ fixture }) => fixture.scenario,
    ({ fixture }) => fixture.round,
  );
  const games = [...scenarios.values()].map((rounds) => [...rounds.values()].map((round) => round.map(gameOf)));
  return ratings(fighters.length, games);
}
