import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/input/error.ts';
import { parseCast } from '../../src/record/cast.ts';
import { formatStep, parseTiming } from '../../src/record/timing.ts';

const side = fc.integer({ min: 1, max: 999 });
const step = fc.oneof(
  fc.record({ stream: fc.constantFrom('in', 'out'), length: fc.nat() }),
  fc.record({ stream: fc.constant('size'), size: fc.record({ cols: side, rows: side }) }),
);

test('timing steps come back with no drift', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(5e6), step)), (list) => {
      let micros = 0;
      const steps = list.map(([delay, fields]) => ({ t: (micros += delay) / 1e6, ...fields }));
      const lines = steps.map((next, index) => formatStep(next, steps[index - 1]?.t ?? 0).trim());
      expect(parseTiming(lines, 'file').slice(1)).toEqual(steps);
    }),
  );
});

test('a broken timing line is named', () => {
  expect(() => parseTiming(['O 0.100000 5', 'O 0.1 five'], 'a.timing')).toThrow('a.timing:2');
});

const frames = fc.array(
  fc.tuple(
    fc.nat(40).map((n) => n / 4),
    fc.string({ unit: 'binary', minLength: 1 }),
  ),
);

function casts(list) {
  let t = 0;
  const lines = (header, entries) => [header, ...entries].map((line) => `${JSON.stringify(line)}\n`).join('');
  return [
    JSON.stringify({ version: 1, width: 9, height: 3, stdout: list }, null, 2),
    lines(
      { version: 2, width: 9, height: 3 },
      list.map(([delay, text]) => [(t += delay), 'o', text]),
    ),
    lines(
      { version: 3, term: { cols: 9, rows: 3 } },
      list.map(([delay, text]) => [delay, 'o', text]),
    ),
  ];
}

test('the three versions of asciicast read alike', () => {
  fc.assert(
    fc.property(frames, (list) => {
      const [v1, v2, v3] = casts(list).map((text) => parseCast(text, 'file'));
      expect(v1.out.toString()).toBe(list.map(([, text]) => text).join(''));
      expect(v2).toEqual(v1);
      expect(v3).toEqual(v1);
    }),
  );
});

test('a cast cut anywhere plays up to the cut, or is refused clearly', () => {
  fc.assert(
    fc.property(frames, fc.nat(), fc.constantFrom(1, 2), (list, cut, version) => {
      const text = casts(list)[version];
      const part = text.slice(0, cut % text.length);
      if (part.includes(version === 1 ? '}' : '}}'))
        expect(parseCast(text, 'file').out.indexOf(parseCast(part, 'file').out)).toBe(0);
      else expect(() => parseCast(part, 'file')).toThrow(InputError);
    }),
  );
});

test('so does one of version 1', () => {
  const [text] = casts([
    [1, 'one'],
    [1, 'two'],
    [1, 'three'],
  ]);
  expect(parseCast(text.slice(0, text.indexOf('three')), 'file')).toMatchObject({
    isCut: true,
    out: Buffer.from('onetwo'),
  });
});
