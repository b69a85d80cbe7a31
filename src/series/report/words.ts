import { clean, formatDollars, formatSeconds, formatSpend, plural } from '../../model/format.ts';
import { SCRIPTED_NOTICE } from '../../model/scoreboard.ts';
import { tokensOf } from '../../model/state.ts';
import type { Comparison } from '../compare.ts';
import type { Estimate } from '../stats/rates.ts';
import { ASSUMED_WIN_RATE } from '../stats/tests.ts';
import type { Tally } from '../tally.ts';
import type { Report, Standing } from './report.ts';

// The words of a report, the same in a terminal and on a page. All of it is clean text.

export interface Table {
  title: string;
  /** The first is the header. */
  rows: string[][];
}

export function overview({ id, scenarios, rounds, battles, spent }: Report): string {
  return [
    `series ${id}`,
    `${plural(scenarios.length, 'scenario')} × ${plural(rounds, 'round')}`,
    `${battles.judged} of ${plural(battles.planned, 'battle')} judged`,
    ...(battles.void > 0 ? [`${battles.void} void`] : []),
    ...(tokensOf(spent) > 0 ? [formatSpend(spent)] : []),
  ].join(' · ');
}

/** What a reader must know before the figures. */
export function cautions({ scripted, battles, test }: Report): string[] {
  const unfinished = `Unfinished: ${plural(battles.unplayed, 'battle')} to go. To stop when the results look good makes p too small.`;
  return [
    ...(scripted ? [SCRIPTED_NOTICE] : []),
    ...(battles.assisted > 0 ? [`Assisted: a person typed in ${plural(battles.assisted, 'battle')}.`] : []),
    ...(battles.unplayed > 0 && test === 'exact' ? [unfinished] : []),
  ];
}

export function finding(pair: Comparison): string {
  const { fighters, winner, betterHere, more, unit, p } = pair;
  const evidence = formatP(p.scenario ?? p.round);
  if (!more) {
    const score = winner === fighters[0] ? pair : { ...pair, wins: pair.losses, losses: pair.wins };
    const scope = unit === 'round' ? 'on this scenario' : 'across scenarios';
    return clean(
      `${winner} beats ${fighters.find((name) => name !== winner)} ${scope} (${formatTally(score)}, ${evidence}).`,
    );
  }
  const aim = more.isLevel ? `To show a ${percent(ASSUMED_WIN_RATE)} win rate` : 'To confirm the lead';
  const where = unit === 'round' ? '' : `, on ${plural(more.units, 'new scenario')}`;
  const here = betterHere
    ? ` These scenarios are too few to speak for others, but on them alone ${betterHere} is better (${formatP(p.round)}).`
    : '';
  return clean(
    `${fighters.join(' vs ')} is inconclusive (${formatTally(pair)}, ${evidence}).${here} ${aim} would take about ${more.battles} more battles${where}.`,
  );
}

export function method({ test, alpha, scenarios, pairs }: Report): string {
  const name = test === 'exact' ? 'An exact sign-flip test' : 'A sequential test';
  const unit = scenarios.length > 1 ? 'scenario' : 'round of two battles';
  const shared = pairs.length > 1 ? `, which is 0.05 shared among ${pairs.length} pairs` : '';
  return `Scores are wins–draws–losses. ${name}, with each ${unit} as one observation, decides at p ≤ ${Number(alpha.toPrecision(2))}${shared}. Intervals are 95%.`;
}

export function tables({ fighters, scenarios, voids, retries }: Report): Table[] {
  const onScenario = ({ byScenario }: Standing, index: number) => {
    const { passed, of, ...score } = byScenario[index]!;
    return `${formatTally(score)}${of > 0 ? `, passed ${passed}/${of}` : ''}`;
  };
  const causes = [...new Set(voids.map(({ reason }) => reason))].map((cause) => {
    const alike = voids.filter(({ reason }) => reason === cause);
    return [String(alike.length), alike[0]!.record, cause];
  });
  const all = [
    { title: 'Standings', rows: standings(fighters) },
    {
      title: 'By scenario',
      rows: [
        ['scenario', ...fighters.map(({ name }) => name)],
        ...scenarios.map((name, index) => [name, ...fighters.map((fighter) => onScenario(fighter, index))]),
      ],
    },
    {
      title: 'By seat',
      rows: [
        ['fighter', 'seat 1', 'seat 2'],
        ...fighters.map(({ name, bySeat }) => [name, ...bySeat.map(formatTally)]),
      ],
    },
    {
      title: `Void attempts, which count for nobody (--retries ${retries})`,
      rows: [['times', 'first record', 'cause'], ...causes],
    },
  ];
  return all
    .filter(({ rows }) => rows[1])
    .map(({ title, rows }) => ({ title, rows: rows.map((row) => row.map(clean)) }));
}

/** Columns with nothing in them are left out. */
function standings(fighters: Standing[]): string[][] {
  const header = ['fighter', 'model', 'wins', 'draws', 'losses', 'pass rate', 'rating', 'time/solved', 'cost/solved'];
  const rows = fighters.map(({ name, model, scripted, wins, draws, losses, passRate, rating, perSolved }) => [
    name,
    scripted ? 'scripted' : (model ?? ''),
    ...[wins, draws, losses].map(String),
    passRate ? formatEstimate(passRate, percent) : '',
    rating ? formatEstimate(rating, whole) : '',
    perSolved ? formatSeconds(perSolved.seconds) : '',
    perSolved?.tokens
      ? perSolved.usd === null
        ? `${whole(perSolved.tokens)} tokens`
        : formatDollars(perSolved.usd)
      : '',
  ]);
  return [header, ...rows].map((row) => row.filter((_, column) => rows.some((other) => other[column])));
}

export function formatTally({ wins, draws, losses }: Tally): string {
  return `${wins}–${draws}–${losses}`;
}

export function formatEstimate({ value, low, high }: Estimate, format: (value: number) => string): string {
  return `${format(value)} (${format(low)}–${format(high)})`;
}

export function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

export function whole(value: number): string {
  return String(Math.round(value));
}

function formatP(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${Number(p.toPrecision(3))}`;
}
