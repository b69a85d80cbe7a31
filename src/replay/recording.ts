import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../input/error.ts';
import { type Battle, FORMAT } from '../model/battle.ts';
import { needsPerson } from '../model/diagnosis.ts';
import type { Timed } from '../model/events.ts';
import type { Mark } from '../model/playback.ts';
import { readCast } from '../record/cast.ts';
import { type BattleRecord, openRecord, readTape, type Tape } from '../record/reader.ts';
import { findRecord } from '../record/store.ts';

const MAX_CASTS = 9;

/** A record or some casts, as one thing to play. */
export interface Recording {
  battle: Battle;
  events: Timed[];
  tapes: Tape[];
  marks: Mark[];
  /** Casts have no commands, status or verdict. */
  isBare: boolean;
  /** What the viewer should be told of the files, such as that one is cut off. */
  notes: string[];
}

function isCast(source: string): boolean {
  return /\.cast$/i.test(source) || (statSync(source, { throwIfNoEntry: false })?.isFile() ?? false);
}

export function openRecording(sources: string[]): Recording {
  if (sources.every(isCast)) return fromCasts(sources);
  if (sources.length > 1) throw new InputError('give one record, or any number of casts.');
  return fromRecord(openRecord(findRecord(sources[0]!)));
}

export function fromRecord(record: BattleRecord): Recording {
  const { battle, events, state } = record;
  const tapes = battle.fighters.map(({ name }) => readTape(record, name));
  const marks = events.flatMap((event): Mark[] => {
    if (event.type === 'command') return [{ t: event.t, kind: 'command' }];
    return event.type === 'stall' && event.stall && needsPerson(event.stall) ? [{ t: event.t, kind: 'prompt' }] : [];
  });
  const decided = decidingMoment(record);
  if (decided !== undefined) marks.push({ t: decided, kind: 'decision' });
  const isCut = !state.result || record.isCut || tapes.some((tape) => tape.isCut);
  const notes = isCut ? ['this record is cut off, and plays up to the cut'] : [];
  return { battle, events, tapes, marks: marks.sort((a, b) => a.t - b.t), isBare: false, notes };
}

/** In a duel, the last fighter's going out. Otherwise the winner's finish, or whatever cut the battle short. */
function decidingMoment({ events, result, battle }: BattleRecord): number | undefined {
  const decides = (event: Timed) => {
    if (event.type !== 'end') return false;
    return battle.mode === 'duel' ? event.end !== 'standing' : event.fighter === result.winner;
  };
  return (events.find(({ type }) => type === 'void' || type === 'abort') ?? events.findLast(decides))?.t;
}

function fromCasts(files: string[]): Recording {
  if (files.length > MAX_CASTS) throw new InputError(`at most ${MAX_CASTS} casts play side by side.`);
  const tapes = files.map(readCast);
  const marks = tapes
    .flatMap(({ markers }) => markers.map(({ t }): Mark => ({ t, kind: 'command' })))
    .sort((a, b) => a.t - b.t);
  const names = files.map((file) => basename(file).replace(/\.cast$/i, ''));
  const battle: Battle = {
    format: FORMAT,
    id: '',
    started: '',
    ptybout: '',
    scenario: { name: 'asciicast', hash: '', task: '', setup: null },
    repo: null,
    allowedHosts: [],
    budget: null,
    mode: 'race',
    timeLimit: Math.max(0.001, marks.at(-1)?.t ?? 0, ...tapes.map(({ steps }) => steps.at(-1)?.t ?? 0)),
    graceSeconds: 0,
    leastReplySeconds: 0,
    bystanders: [],
    hasVerifier: false,
    scripted: tapes.some(({ title }) => /scripted model/i.test(title)),
    fighters: names.map((name) => ({
      name,
      kind: 'cast',
      agent: false,
      version: null,
      model: null,
      scripted: false,
      settings: {},
    })),
  };
  const notes = files
    .filter((_, index) => tapes[index]!.isCut)
    .map((file) => `${file} is cut off in its last line, and plays up to the cut`);
  return { battle, events: [{ type: 'bell', t: 0 }], tapes, marks, isBare: true, notes };
}
