import { stringify } from 'csv-stringify/sync';
import { clean } from '../../model/format.ts';
import { tokensOf } from '../../model/state.ts';
import { type Attempt, isJudged, type Ledger } from '../ledger.ts';
import { isScripted } from '../series.ts';

const OF_BATTLE = ['record', 'scenario', 'round', 'counted', 'scripted', 'assisted', 'outcome', 'winner', 'decided_by'];
const OF_SEAT = ['fighter', 'model', 'end', 'score', 'baseline', 'seconds', 'tokens', 'usd'];

/** A row for each attempt, in the order of the schedule. */
export function toCsv(ledger: Ledger): string {
  const header = [...OF_BATTLE, ...[1, 2].flatMap((seat) => OF_SEAT.map((name) => `${name}_${seat}`)), 'reason'];
  const rows = ledger.fixtures
    .flatMap((fixture) => ledger.attemptsAt(fixture))
    .map((attempt) => rowOf(attempt, isScripted(ledger.series)));
  return stringify([header, ...rows], {
    // A spreadsheet runs a cell that begins with = + - or @, and one that splits at semicolons would find more cells.
    escape_formulas: true,
    quoted_match: ';',
    cast: {
      string: (text) => clean(text).trim(),
      boolean: String,
      number: (value) => ({ value: String(value), escape_formulas: false }),
    },
  });
}

function rowOf(attempt: Attempt, scripted: boolean): unknown[] {
  const { record, fixture, assisted, outcome, winner, decidedBy, fighters, reason } = attempt;
  const seats = fixture.seats.flatMap((name, seat) => {
    const { model, end, score, baseline, seconds, usage } = fighters[seat] ?? {};
    return [name, model, end, score, baseline, seconds, usage && tokensOf(usage), usage?.usd];
  });
  const { scenario, round } = fixture;
  return [record, scenario, round, isJudged(attempt), scripted, assisted, outcome, winner, decidedBy, ...seats, reason];
}
