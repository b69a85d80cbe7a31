import { pipeline } from 'node:stream/promises';
import type { Timed } from '../model/events.ts';
import { clean, describeAnswer, formatSeconds, toJson } from '../model/format.ts';
import { chooseFighter, openRecord } from '../record/reader.ts';
import { findRecord } from '../record/store.ts';
import { chunksOf } from '../replay/chunks.ts';
import { fromRecord } from '../replay/recording.ts';
import { describeEntry, type Entry, filterBy, readTraffic } from '../terminal/traffic.ts';
import { batched } from './batches.ts';
import { printNotes } from './notes.ts';

type Report = ReturnType<typeof reportOf>;

export default async function inspect(
  name: string,
  fighter: string | undefined,
  options: { json?: boolean; filter?: string },
): Promise<void> {
  const record = openRecord(findRecord(name));
  const recording = fromRecord(record);
  const { battle } = record;
  const wantsBytes = fighter !== undefined || options.filter !== undefined || battle.fighters.length === 1;
  const chosen = wantsBytes ? chooseFighter(battle, fighter) : undefined;
  const report = reportOf(record.events.filter((event) => !chosen || ('fighter' in event && event.fighter === chosen)));
  const passes = filterBy(options.filter ?? '');

  function* traffic() {
    const seat = battle.fighters.findIndex((entry) => entry.name === chosen);
    for (const entry of readTraffic(seat < 0 ? [] : chunksOf(recording, seat))) if (passes(entry)) yield entry;
  }
  printNotes(recording);
  const lines = options.json
    ? asJson({ scripted: battle.scripted, ...report }, traffic())
    : asText(report, chosen, traffic());
  // The bytes of a long battle fit in no string, and a reader such as `head` may leave early.
  await pipeline(batched(lines, '\n'), process.stdout, { end: false }).catch(() => {});
}

/** A stall lasts until the fighter's next diagnosis, or its end. */
function reportOf(events: Timed[]) {
  const round = (t: number) => Number(t.toFixed(3));
  const stalls: {
    fighter: string;
    kind: string;
    at: number;
    noticed: number;
    until: number | null;
    evidence: string;
    fix: string;
  }[] = [];
  const open = new Map<string, (typeof stalls)[number]>();
  for (const event of events) {
    if (event.type !== 'stall' && event.type !== 'end') continue;
    const { fighter, t } = event;
    const earlier = open.get(fighter);
    if (earlier) earlier.until ??= round(t);
    if (event.type === 'end' || !event.stall) continue;
    const { kind, seconds, evidence, fix } = event.stall;
    stalls.push({ fighter, kind, at: round(t - seconds), noticed: round(t), until: null, evidence, fix });
    open.set(fighter, stalls.at(-1)!);
  }
  const answers = events.flatMap((event) =>
    event.type === 'answer' ? { fighter: event.fighter, at: round(event.t), by: event.by, text: event.text } : [],
  );
  return { stalls, answers };
}

function* asText(
  { stalls, answers }: Report,
  fighter: string | undefined,
  traffic: Iterable<Entry>,
): Generator<string> {
  const time = (t: number) => t.toFixed(3).padStart(9);
  yield stalls.length > 0 ? 'Stalls, in seconds since the bell' : 'No stalls.';
  for (const { fighter, kind, at, until, evidence, fix } of stalls) {
    yield `${time(at)}  ${clean(fighter)}: ${kind}, ${until === null ? 'to the end' : `for ${formatSeconds(until - at)}`}`;
    yield* [`evidence: ${evidence}`, `fix: ${fix}`].map((line) => `${' '.repeat(13)}${clean(line)}`);
  }
  if (answers.length > 0) yield '\nAnswers';
  for (const answer of answers) yield `${time(answer.at)}  ${clean(`${answer.fighter}: ${describeAnswer(answer)}`)}`;
  yield fighter ? `\nBytes of ${clean(fighter)}` : '\nName a fighter to see its bytes.';
  for (const entry of traffic) yield `${time(entry.t)}  ${describeEntry(entry)}`;
}

function* asJson(report: object, traffic: Iterable<Entry>): Generator<string> {
  yield `${toJson(report, 2).slice(0, -2)},\n  "traffic": [`;
  let comma = ' ';
  for (const { t, ...entry } of traffic) {
    yield `   ${comma}${toJson({ t: Number(t.toFixed(6)), ...entry })}`;
    comma = ',';
  }
  yield '  ]\n}';
}
