import { Markup, markup } from './markup.ts';
import { intervalPlot, tallyPlot } from './plots.ts';
import type { Report } from './report.ts';
import { cautions, finding, method, overview, percent, type Table, tables, whole } from './words.ts';

// Blue and orange stay apart for readers who cannot tell red from green.
const STYLE = new Markup(`
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums }
body { max-width: 880px; margin: 2rem auto; padding: 0 1rem }
h1 { margin: 0 } h2, figcaption { font-size: 1.1rem; font-weight: 600; margin: 1.8rem 0 .5rem }
figure { margin: 0 } section { overflow-x: auto } .aside { opacity: .75 } .finding { font-size: 1.1rem }
.caution { padding: .5rem .8rem; border-left: 4px solid #e69f00; background: #e69f0022 }
table { border-collapse: collapse; width: 100% } th, td { text-align: left; padding: .3rem .6rem; border-bottom: 1px solid #8884 }
text { fill: currentColor; font-size: 14px; dominant-baseline: central } .label { text-anchor: end } .tick { text-anchor: middle; opacity: .75 }
.grid { stroke: #8884 } .interval { stroke: #2b83c6; stroke-width: 2 } .wins { fill: #2b83c6 } .draws { fill: #8886 } .losses { fill: #e69f00 }
`);

/** One file with no script, which fetches nothing. */
export function toHtml(report: Report): string {
  const title = `${report.fighters.map(({ name }) => name).join(' vs ')}${report.scripted ? ' (scripted)' : ''}`;
  const [standings, ...others] = tables(report).map(table);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
<p class="aside">${overview(report)}</p>
${cautions(report).map((text) => markup`<p class="caution">${text}</p>`)}
${report.pairs.map((pair) => markup`<p class="finding">${finding(pair)}</p>`)}
${standings!}
${plots(report)}
${others}
<p class="aside">${method(report)}</p>
</html>`.source;
}

function plots({ fighters, pairs, scripted }: Report): Markup[] {
  // A plot gets copied out of its page.
  const titled = (title: string) => (scripted ? `${title} (scripted)` : title);
  const estimates = (key: 'passRate' | 'rating') =>
    fighters.flatMap(({ name, [key]: estimate }) => (estimate ? [{ ...estimate, label: name }] : []));
  const leader = fighters[0]!;
  return [
    tallyPlot(
      titled('Head to head'),
      pairs.map((pair) => ({ ...pair, label: pair.fighters.join(' vs ') })),
    ),
    intervalPlot(titled('Pass rate'), estimates('passRate'), percent, [0, 1]),
    intervalPlot(titled('Bradley-Terry rating'), estimates('rating'), whole),
    tallyPlot(
      titled(`${leader.name} by scenario`),
      leader.byScenario.map((score) => ({ ...score, label: score.scenario })),
    ),
  ];
}

function table({ title, rows: [header = [], ...rows] }: Table): Markup {
  return markup`<section><h2>${title}</h2><table>
<tr>${header.map((cell) => markup`<th>${cell}</th>`)}</tr>
${rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}
</table></section>`;
}
