import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseReward } from '../../src/referee/reward.ts';
import { Tally } from '../../src/referee/tally.ts';

test('any number is read, in each of the three forms', () => {
  fc.assert(
    fc.property(
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0),
      (score) => {
        expect(parseReward('reward.txt', `\ufeff${score}\r\n`)).toEqual({ score });
        expect(parseReward('reward.json', JSON.stringify({ speed: 9, reward: score }))).toEqual({ score });
        expect(parseReward('reward.json', JSON.stringify({ accuracy: score }))).toEqual({ score });
      },
    ),
  );
});

test.each(['', ' \n', '0,5', '0x1', 'NaN', 'Infinity', '1e999', '1\n0', 'true'])(
  '%j is no score, and never 0',
  (text) => {
    expect(parseReward('reward.txt', text).score).toBeNull();
  },
);

test.each(['', '{}', 'null', '{"a":1,"b":1}', '{"reward":"1"}', '{"reward":true}'])(
  'neither is the JSON %j',
  (text) => {
    expect(parseReward('reward.json', text).score).toBeNull();
  },
);

test('checks are counted the same, wherever the output is split', () => {
  const log = Buffer.from('1..3\nok 1 - é\n# ok 9\nnot ok 2 - b\r\nok 3\n');
  for (let cut = 0; cut <= log.length; cut++) {
    const tally = new Tally();
    [log.subarray(0, cut), log.subarray(cut)].forEach((chunk) => tally.push(chunk));
    expect(tally.checks).toEqual({ passed: 2, failed: 1, line: 'ok 3' });
  }
});
