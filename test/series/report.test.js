import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv } from '../../src/series/report/csv.ts';
import { toHtml } from '../../src/series/report/html.ts';
import { buildReport } from '../../src/series/report/report.ts';
import { toText } from '../../src/series/report/text.ts';
import { ledgerOf, played } from './support.js';

const textOf = (ledger) => toText(buildReport(ledger));

test('a clean sweep of five rounds is inconclusive, and one of six is not', () => {
  expect(textOf(played({ rounds: 5 }, () => 'b'))).toContain(
    'a vs b is inconclusive (0–0–10, p = 0.0625). To confirm the lead would take about 6 more battles.',
  );
  expect(textOf(played({ rounds: 6 }, () => 'b'))).toContain('b beats a on this scenario (12–0–0, p = 0.0313).');
});

test('a few scenarios speak only for themselves', () => {
  const text = textOf(played({ scenarios: 3 }, () => 'a'));
  expect(text).toMatch(/inconclusive.*on them alone a is better.*about 30 more battles, on 3 new scenarios/);
  expect(textOf(played({ scenarios: 6 }, () => 'a'))).toContain('a beats b across scenarios');
});

test('a series with no result yet has a report, which says so', () => {
  const report = buildReport(ledgerOf({ fighters: [...'abc'] }));
  for (const text of [toText(report), toHtml(report)]) {
    expect(text).toContain('Unfinished: 30 battles to go');
    expect(text).not.toMatch(/NaN|undefined|null|Infinity/);
  }
});

test('failures count towards the cost of a solved task, and voids towards nothing but the spend', () => {
  const usage = { input: 100, cacheWrite: 0, cacheRead: 0, output: 0, usd: 0.5 };
  const report = buildReport(
    played({ rounds: 3 }, (_, index) => ['a', 'b', 'a', null, 'void', 'void'][index], { usage }),
  );
  expect(report).toMatchObject({ battles: { planned: 6, judged: 4, void: 2, unplayed: 0 }, spent: { usd: 6 } });
  expect(report.fighters[0]).toMatchObject({
    name: 'a',
    wins: 2,
    draws: 1,
    losses: 1,
    rating: null,
    passRate: { value: 0.5 },
    perSolved: { seconds: 20, tokens: 200, usd: 1 },
    bySeat: [
      { wins: 2, draws: 0, losses: 0 },
      { wins: 0, draws: 1, losses: 1 },
    ],
  });
});

test('a full score that the baseline has too is no pass', () => {
  expect(buildReport(played({}, () => null, { score: 1, baseline: 1 })).fighters[0].solved).toBe(0);
});

test('any name stays text, in a spreadsheet, a page and a terminal', () => {
  const pieces = fc.constantFrom(...'=+-@\t\r\n ",;<>&\'\x1b\x9b', '=1+1', '<b>', '</title>', '\x1b[2J', 'x');
  const name = fc.string({ unit: pieces, minLength: 1, maxLength: 6 });
  const tagsOf = (ledger) => toHtml(buildReport(ledger)).match(/<[/!\w]+/g);
  const series = (fighter, scenario) =>
    played({ fighters: [fighter, 'b'], scenarios: [scenario], rounds: 1 }, () => fighter, {
      model: `m${scenario}`,
      score: -1,
    });
  fc.assert(
    fc.property(name, name, (fighter, scenario) => {
      const ledger = series(fighter, scenario);
      const rows = parse(toCsv(ledger));
      expect(rows).toHaveLength(3);
      expect(rows.flat().filter((cell) => /^\s*[=+@-]/.test(cell))).toEqual(Array(4).fill('-1'));
      expect(tagsOf(ledger)).toEqual(tagsOf(series('a', 's')));
      expect(textOf(ledger) + toCsv(ledger)).not.toMatch(/[\x00-\x09\x0b-\x1f\x7f-\x9f]/);
    }),
    { examples: [['=1+1', '<b>']] },
  );
});
