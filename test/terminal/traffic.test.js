import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeEntry, readTraffic } from '../../src/terminal/traffic.ts';

const SEQUENCES = [
  '\x1b[6n',
  '\x1b[?1049h',
  '\x1b[38;2;1;2;3m',
  '\x1b]0;é\x07',
  '\x1b]11;?\x1b\\',
  '\x1bP+q4d73\x1b\\',
  '\x1b(0',
  '\x1b7',
  '\r',
];
const chunks = (bytes, cuts) =>
  [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b)].map((from, index, all) => ({
    t: index,
    direction: 'out',
    bytes: bytes.subarray(from, all[index + 1]),
  }));

test('each sequence is one entry, wherever the reads were split', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...SEQUENCES)), fc.array(fc.nat()), (sequences, cuts) => {
      expect([...readTraffic(chunks(Buffer.from(sequences.join('')), cuts))].map(({ text }) => text)).toEqual(
        sequences,
      );
    }),
  );
});

test('any bytes are all accounted for, and none of their controls is printed', () => {
  const bytes = fc
    .array(fc.oneof(fc.constantFrom(...Buffer.from('\x1b[];?m\\P\x07')), fc.nat(255)), { size: 'medium' })
    .map((list) => Buffer.from([...list, 10]));
  fc.assert(
    fc.property(bytes, fc.array(fc.nat()), (all, cuts) => {
      const entries = [...readTraffic(chunks(all, cuts))];
      expect(entries.map(({ text }) => text).join('')).toBe(new TextDecoder().decode(all));
      expect(entries.map(describeEntry).join('')).not.toMatch(/\p{Cc}/u);
    }),
  );
});
