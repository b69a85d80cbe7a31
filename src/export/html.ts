import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT } from '../input/paths.ts';
import { clean, cleanLines, toJson } from '../model/format.ts';
import { noteOf } from '../model/notes.ts';
import { headline, NO_REVIEW, remarks, reviewHeading, SCRIPTED_NOTICE, scoreboard } from '../model/scoreboard.ts';
import type { BattleRecord } from '../record/reader.ts';
import type { Recording } from '../replay/recording.ts';
import { Reel } from '../replay/reel.ts';
import { fighterCast } from './cast.ts';
import type { PageData } from './page/data.ts';
import { patchesOf } from './patches.ts';

const PATCH_ROOM = 2 ** 20;
const MAX_FEED = 5000;

/** One file that works offline. All text of the battle is data, which the page's script sets as text. */
export function toHtml(record: BattleRecord, recording: Recording): string {
  const { battle, result } = record;
  const { start, end } = new Reel(recording);
  const patches = patchesOf(record, PATCH_ROOM);
  const data: PageData = {
    title: clean(`${battle.scenario.name} · ${battle.mode}`),
    notice: [battle.scripted ? SCRIPTED_NOTICE : '', ...recording.notes].join(' ').trim(),
    start,
    end,
    verdict: {
      headline: headline(result),
      reason: clean(result.reason),
      table: scoreboard(result),
      remarks: remarks(result),
    },
    reviews: result.reviews.map((review) => ({
      heading: reviewHeading(review),
      text: cleanLines(review.text ?? NO_REVIEW),
    })),
    fighters: battle.fighters.map(({ name }, seat) => ({
      name,
      cast: [...fighterCast(recording, seat)].join(''),
      feed: feedOf(record, name).slice(-MAX_FEED),
      patch: patches.find((entry) => entry.name === name)?.patch ?? '',
    })),
  };
  const [script, style] = ['page.js', 'page.css'].map((file) => readFileSync(join(BUILT, file), 'utf8'));
  const hash = createHash('sha256').update(script!).digest('base64');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${hash}' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:">
<title>ptybout</title>
<link rel="icon" href="data:,">
<!-- The terminals are played by asciinema-player, © Marcin Kulik, under the Apache License 2.0. -->
<style>${style}</style>
<body>
<script type="application/json" id="battle">${toJson(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
}

function feedOf({ events }: BattleRecord, name: string): PageData['fighters'][number]['feed'] {
  const entries = new Map<string | number, { t: number; mark: string; text: string }>();
  for (const [index, event] of events.entries()) {
    if (!('fighter' in event) || event.fighter !== name) continue;
    const { t } = event;
    const note = noteOf(event);
    if (note) entries.set(index, { t, mark: '!', text: clean(note) });
    if (event.type === 'command') entries.set(event.id, { t, mark: '·', text: clean(event.text) });
    if (event.type === 'command-end' && event.ok !== null)
      Object.assign(entries.get(event.id) ?? {}, { mark: event.ok ? '✓' : '✗' });
  }
  return [...entries.values()];
}
