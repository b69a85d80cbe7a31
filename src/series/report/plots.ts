import { scaleLinear } from 'd3-scale';
import { shorten } from '../../model/format.ts';
import type { Estimate } from '../stats/rates.ts';
import type { Tally } from '../tally.ts';
import { type Markup, markup } from './markup.ts';
import { formatEstimate, formatTally } from './words.ts';

const WIDTH = 880;
const ROW = 28;
/** Labels are to the left of the marks, and figures to their right. */
const MARKS = { left: 280, right: 720 };
const MAX_LABEL = 34;

type Labelled<T> = T & { label: string };

/** A dot for each value, and a line for its interval. */
export function intervalPlot(
  title: string,
  rows: Labelled<Estimate>[],
  format: (value: number) => string,
  domain = [Math.min(...rows.map(({ low }) => low)) - 1, Math.max(...rows.map(({ high }) => high)) + 1],
): Markup {
  const x = scaleLinear(domain, [MARKS.left, MARKS.right]).nice(5);
  const bottom = rows.length * ROW;
  const axis = x.ticks(5).map(
    (tick) => markup`<line class="grid" x1="${x(tick)}" x2="${x(tick)}" y2="${bottom}"/>
<text class="tick" x="${x(tick)}" y="${bottom + ROW / 2}">${format(tick)}</text>`,
  );
  return plot(title, axis, rows, (row) => ({
    figure: formatEstimate(row, format),
    marks: markup`<line class="interval" x1="${x(row.low)}" x2="${x(row.high)}"/><circle class="wins" cx="${x(row.value)}" r="5"/>`,
  }));
}

/** A bar for each tally, split into its wins, draws and losses. */
export function tallyPlot(title: string, rows: Labelled<Tally>[]): Markup {
  const parts = ['wins', 'draws', 'losses'] as const;
  const legend = parts.map(
    (part, index) => markup`<g transform="translate(${MARKS.left + index * 90} ${(rows.length + 0.5) * ROW})">
<rect class="${part}" y="-6" width="12" height="12"/><text x="18">${part}</text></g>`,
  );
  return plot(title, legend, rows, (row) => {
    const { wins, draws, losses } = row;
    const x = scaleLinear([0, wins + draws + losses || 1], [MARKS.left, MARKS.right]);
    const starts = { wins: 0, draws: wins, losses: wins + draws };
    const bars = parts.map(
      (part) =>
        markup`<rect class="${part}" x="${x(starts[part])}" y="-9" width="${x(row[part]) - x(0)}" height="18"/>`,
    );
    return { figure: formatTally(row), marks: markup`${bars}` };
  });
}

function plot<Row extends { label: string }>(
  title: string,
  guides: Markup[],
  rows: Row[],
  draw: (row: Row) => { marks: Markup; figure: string },
): Markup {
  if (rows.length === 0) return markup``;
  const drawn = rows.map((row, index) => {
    const { marks, figure } = draw(row);
    return markup`<g transform="translate(0 ${(index + 0.5) * ROW})"><title>${row.label}</title>
<text class="label" x="${MARKS.left - 14}">${shorten(row.label, MAX_LABEL)}</text>${marks}<text x="${MARKS.right + 14}">${figure}</text></g>`;
  });
  return markup`<figure><figcaption>${title}</figcaption>
<svg viewBox="0 0 ${WIDTH} ${(rows.length + 1) * ROW}" role="img" aria-label="${title}">${guides}${drawn}</svg></figure>`;
}
