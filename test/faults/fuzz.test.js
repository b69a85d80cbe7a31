import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTraceLine } from '../../src/arena/trace.ts';
import { InputError } from '../../src/input/error.ts';
import { RECORDINGS } from '../../src/input/paths.ts';
import { parseCast } from '../../src/record/cast.ts';
import { parseTiming } from '../../src/record/timing.ts';
import { Deck } from '../../src/replay/deck.ts';
import { openRecording } from '../../src/replay/recording.ts';
import { Reel } from '../../src/replay/reel.ts';
import { parseReport } from '../../src/terminal/status.ts';
import { User } from '../support/user.js';

const runs = (count) => ({ numRuns: count * Number(process.env.FUZZ ?? 1) });
const FILLERS = [
  '',
  '0',
  '-1',
  '1e999',
  '99999999999',
  'null',
  '"',
  '[',
  '{}',
  '\\',
  '\n',
  '\0',
  ',',
  '__proto__',
  '../x',
  'é',
];

/** The text with a few stretches replaced. */
function damaged(text) {
  const edit = fc.tuple(fc.nat(text.length), fc.nat(6), fc.constantFrom(...FILLERS));
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((now, [at, cut, filler]) => now.slice(0, at) + filler + now.slice(at + cut), text));
}

/** Bad input may be refused, but only with a message. */
function readsOrRefuses(read) {
  try {
    read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

const TRACE = [
  '[pid 5] execve("\\x2f", ["\\x61", "\\x62"...], 0x1 /* 2 vars */) = 0',
  "[pid 5] kill(-3 /* 9 in strace's PID NS */, SIGKILL) = 0",
  '[pid 5] renameat2(AT_FDCWD<\\x2f>, "\\x62", 4<\\x2f>, "\\x63", 0) = 0',
  '[pid 5] ioctl(0<\\x2f>, TCSETS, {c_lflag=ISIG|ECHO, ...}) = 0',
];

test.each([
  ['a trace line', fc.oneof(...TRACE.map(damaged)), parseTraceLine],
  ['a status report', damaged('state=blocked:kind=permission:id=a/b:msg=SGk='), parseReport],
])('%s never throws, however it is damaged', (_, texts, parse) => {
  fc.assert(
    fc.property(texts, (text) => void expect(() => parse(text)).not.toThrow()),
    runs(1000),
  );
});

test.each([
  [
    'a cast',
    damaged(
      '{"version":3,"term":{"cols":10,"rows":2}}\n[0.5,"o","hi\\u001b[2b"]\n[1,"r","20x3"]\n[0,"m",""]\n[1,"x",0]\n',
    ),
    (text) => parseCast(text, 'file'),
  ],
  [
    'a cast of version 1',
    damaged('{"version":1,"width":10,"height":2,"stdout":[[0.5,"hi"],[1,"ho"]]}'),
    (text) => parseCast(text, 'file'),
  ],
  [
    'a timing file',
    damaged(
      'H 0.000000 COLUMNS 10\nH 0.000000 LINES 2\nO 0.100000 2\nS 0.100000 SIGWINCH ROWS=3 COLS=20\nI 0.000001 1',
    ),
    (text) => ({ steps: parseTiming(text.split('\n'), 'file'), out: Buffer.from('hi') }),
  ],
])('%s that is damaged plays, or is refused with a message', (_, texts, parse) => {
  const play = (text) => {
    const deck = new Deck(parse(text));
    deck.seek(Infinity);
    expect(deck.terminal.lines().length).toBeGreaterThan(0);
  };
  fc.assert(
    fc.property(texts, (text) => readsOrRefuses(() => play(text))),
    runs(500),
  );
});

test.each(['battle.json', 'events.jsonl'])('so does a record whose %s is', (name) => {
  const folder = new User().path();
  cpSync(join(RECORDINGS, 'demo'), folder, { recursive: true });
  const open = (text) => {
    writeFileSync(join(folder, name), text);
    const reel = new Reel({ ...openRecording([folder]), tapes: [] });
    reel.seek(Infinity);
    expect(reel.position).toBeGreaterThanOrEqual(reel.start);
  };
  fc.assert(
    fc.property(damaged(readFileSync(join(folder, name), 'utf8')), (text) => readsOrRefuses(() => open(text))),
    runs(100),
  );
});
