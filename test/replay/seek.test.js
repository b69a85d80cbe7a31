import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reduce } from '../../src/model/reduce.ts';
import { initialState } from '../../src/model/state.ts';
import { Reel } from '../../src/replay/reel.ts';
import { renderRows } from '../../src/terminal/rows.ts';
import { Terminal } from '../../src/terminal/terminal.ts';
import { battleOf } from '../support/model.js';

// Each of these leaves some state behind that a later one shows.
// prettier-ignore
const PIECES = [
  'a', 'lqk', 'a line that wraps around', '界', 'e', '\u0301', '\r\n', '\n', '\t', '\b', '\x0e', '\x0f', '\x1b7', '\x1b8', '\x1bM', '\x1bH', '\x1bc', '\x1b(0', '\x1b)0', '\x1b(B',
  '\x1b]0;title\x07', '\x1b]8;;http://x\x1b\\', '\x1b]8;;\x1b\\', '\x1bPdata\x1b\\',
  ...['1;31m', '4:3m', '44m', 'm', '2;3r', 'r', 'H', '9;9H', '3b', 'J', '2K', 'L', '3g', '4h', '4l', '20h', '!p', 's', 'u'].map((rest) => `\x1b[${rest}`),
  ...['1049', '47', '6', '7', '25', '45'].flatMap((mode) => [`\x1b[?${mode}h`, `\x1b[?${mode}l`]),
];
const size = fc.record({ cols: fc.integer({ min: 4, max: 12 }), rows: fc.integer({ min: 2, max: 5 }) });
const tape = fc
  .tuple(
    size,
    fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 120, size: 'max' }),
    fc.infiniteStream(fc.oneof({ weight: 20, arbitrary: fc.integer({ min: 1, max: 9 }) }, size)),
  )
  .map(([first, text, moves]) => {
    const out = Buffer.from(text);
    const steps = [{ t: 0, stream: 'size', size: first }];
    for (let left = out.length; left > 0;) {
      const [move, t] = [moves.next().value, steps.length / 2];
      steps.push(
        typeof move === 'number'
          ? { t, stream: 'out', length: Math.min(move, left) }
          : { t, stream: 'size', size: move },
      );
      left -= steps.at(-1).length ?? 0;
    }
    return { steps, out };
  });

const battle = battleOf(['a']);
const events = [
  { type: 'bell', t: 0 },
  ...Array.from({ length: 1200 }, (_, index) => ({
    type: 'command',
    fighter: 'a',
    id: `${index}`,
    text: 'x',
    t: index / 10,
  })),
];
const states = events.reduce((all, event) => [...all, reduce(all.at(-1), event)], [initialState(battle)]);

/** With no checkpoint, and nothing of the replay's own. */
function playTo({ steps, out }, t) {
  const terminal = new Terminal(steps[0].size);
  let offset = 0;
  for (const step of steps.slice(1).filter((next) => next.t <= t)) {
    if (step.size) terminal.resize(step.size);
    else terminal.write(out.subarray(offset, (offset += step.length)));
  }
  return terminal;
}

const picture = (terminal) =>
  renderRows(terminal, { left: 0, cols: terminal.xterm.cols, rows: terminal.xterm.rows, level: 3 });

test('seeking to any time gives the same screen and state as playing there', () => {
  fc.assert(
    fc.property(
      tape,
      fc.nat(99),
      fc.array(
        fc.nat(1200).map((n) => n / 10),
        { minLength: 4 },
      ),
      (recorded, indexed, times) => {
        const reel = new Reel({ battle, events, tapes: [recorded], marks: [] }, 7);
        for (let count = 0; count < indexed && reel.index(); count++);
        for (const t of times) {
          reel.seek(t);
          expect(picture(reel.terminals[0])).toEqual(picture(playTo(recorded, t)));
          expect(reel.state).toEqual(states[events.filter((event) => event.t <= t).length]);
        }
      },
    ),
  );
});
