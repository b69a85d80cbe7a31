import type { Size } from '../model/battle.ts';
import { clean, toJson } from '../model/format.ts';
import { SCRIPTED_NOTICE } from '../model/scoreboard.ts';
import type { Recording } from '../replay/recording.ts';
import { Reel } from '../replay/reel.ts';
import { renderCursor, renderRows } from '../terminal/rows.ts';

const FRAME_SECONDS = 1 / 30;

export type CastEntry = [t: number, code: 'o' | 'r', data: string];

/** The lines of an asciicast v2, which every player reads. All casts of one record begin and end together. */
export function* toCast(
  { recording, start, end }: Reel,
  subject: string,
  size: Size,
  entries: Iterable<CastEntry>,
): Generator<string> {
  const { battle } = recording;
  const title = clean(`${subject} in ${battle.scenario.name}. ${battle.scripted ? SCRIPTED_NOTICE : ''}`);
  const header = {
    version: 2,
    width: size.cols,
    height: size.rows,
    timestamp: Math.floor(Date.parse(battle.started) / 1000),
    title,
  };
  const line = ([t, ...rest]: CastEntry) => `${toJson([Number((t - start).toFixed(3)), ...rest])}\n`;
  yield `${toJson(header)}\n`;
  for (const entry of entries) yield line(entry);
  yield line([end, 'o', '\x1b[0m\x1b[?25h']);
}

/** Moves the reel through each moment at which there is something new to show, and at least every `longest` seconds. */
export function* moments(reel: Reel, longest = Infinity): Generator<number> {
  for (yield reel.position; reel.position < reel.end; yield reel.position) {
    const next = Math.max(reel.neighbour(reel.position, 1), reel.position + FRAME_SECONDS);
    reel.seek(Math.min(next, reel.position + longest));
  }
}

/** It is drawn from the emulator's cells, so a fighter's queries and modes never reach the terminal that plays it. */
export function fighterCast(recording: Recording, seat: number): Iterable<string> {
  const own = new Reel({ ...recording, events: recording.events.slice(0, 1), tapes: [recording.tapes[seat]!] });
  return toCast(new Reel(recording), recording.battle.fighters[seat]!.name, sizeOf(own), changesOf(own));
}

function sizeOf({ terminals }: Reel): Size {
  const { cols, rows } = terminals[0]!.xterm;
  return { cols, rows };
}

function* changesOf(reel: Reel): Generator<CastEntry> {
  let [size, shown, shownCursor] = [sizeOf(reel), [] as string[], ''];
  for (const t of moments(reel)) {
    const next = sizeOf(reel);
    if (next.cols !== size.cols || next.rows !== size.rows) {
      yield [t, 'r', `${next.cols}x${next.rows}`];
      [size, shown] = [next, []];
    }
    const rows = renderRows(reel.terminals[0]!, { left: 0, ...size, level: 3, noCursor: true });
    const text = rows.map((row, y) => (row === shown[y] ? '' : `\x1b[${y + 1}H\x1b[2K${row.trimEnd()}`)).join('');
    const cursor = renderCursor(reel.terminals[0]!);
    if (text || cursor !== shownCursor) yield [t, 'o', text + cursor];
    [shown, shownCursor] = [rows, cursor];
  }
}
