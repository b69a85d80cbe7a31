import { describe, expect, test } from 'vitest';
import { statusOf } from '../../src/model/status.ts';
import { battleOf, exchange, play } from '../support/model.js';

const battle = battleOf(['a']);
const at = (t, type, fields) => ({ t, type, fighter: 'a', ...fields });
const stop = (t, background = 0) => at(t, 'turn-end', { background });
const endAfter = (events, until, isWatched) => play(battle, events, until, isWatched).fighters[0].end;

function statusAfter(events, until) {
  const state = play(battle, events, until);
  return statusOf(state, state.fighters[0]);
}

describe('finishing', () => {
  test('takes the end of the turn and two quiet seconds, and counts from the last reply', () => {
    const events = [...exchange('a', 5), stop(5.1)];
    expect(endAfter(events, 6.9)).toBeNull();
    expect(endAfter(events, 7)).toMatchObject({ end: 'done', seconds: 5 });
  });

  test('a request in the quiet seconds reopens the turn', () => {
    expect(endAfter([...exchange('a', 5), stop(5.1), ...exchange('a', 6, { final: false })], 30)).toBeNull();
  });

  test('a title request does not', () => {
    const events = [...exchange('a', 5), stop(5.1), ...exchange('a', 6, { main: false })];
    expect(endAfter(events, 7)).toMatchObject({ seconds: 5 });
  });

  test.each([
    ['a background task', [stop(5.1, 1)]],
    [
      'a command that still runs',
      [...exchange('a', 3, { final: false }), at(4, 'command', { id: '1', text: 'serve' }), stop(5.1)],
    ],
  ])('waits a bounded time for %s', (_, events) => {
    expect(endAfter([...exchange('a', 5), ...events], 65)).toBeNull();
    expect(endAfter([...exchange('a', 5), ...events], 66)).toMatchObject({ end: 'done', seconds: 5 });
  });

  test('does not wait for the program that asks the model', () => {
    const events = [at(0, 'command', { id: '1', text: 'my-agent' }), ...exchange('a', 5), stop(5)];
    expect(endAfter(events, 7)).toMatchObject({ end: 'done', seconds: 5 });
  });

  test('a forged end of turn in the middle of a command earns no earlier time', () => {
    expect(endAfter([...exchange('a', 1, { final: false }), stop(20)], 30)).toMatchObject({ end: 'done', seconds: 20 });
  });

  test('quiet alone is stuck, and never finished', () => {
    expect(statusAfter(exchange('a', 5), 64)).toBe('working');
    expect(statusAfter(exchange('a', 5), 65)).toBe('stuck');
    expect(endAfter(exchange('a', 5), 100)).toBeNull();
  });

  test('a slow model is not stuck', () => {
    expect(statusAfter(exchange('a', 5).slice(0, 1), 100)).toBe('working');
  });

  test('the time limit ends a fighter, unless its turn was already over', () => {
    expect(endAfter([], 600)).toMatchObject({ end: 'timeout', seconds: 600 });
    expect(endAfter([...exchange('a', 599), stop(599.1)], 600)).toMatchObject({ end: 'done', seconds: 599 });
  });

  test('a minute of waiting for a person ends it only when nobody watches', () => {
    const events = [at(3, 'report', { state: 'blocked', kind: 'permission', message: 'Run it?' })];
    expect(endAfter(events, 62.9)).toBeNull();
    expect(endAfter(events, 63)).toMatchObject({ end: 'unanswered', detail: expect.stringContaining('Run it?') });
    expect(endAfter(events, 100, true)).toBeNull();
  });

  test('a failed poll is no death', () => {
    expect(endAfter([at(1, 'poll', { load: null, output: 0 })], 30)).toBeNull();
  });
});

describe('an agent that gives up after an API error', () => {
  const failure = (t, outcome) => [
    ...exchange('a', t, { outcome, text: 'no' }),
    at(t + 0.1, 'report', { state: 'error' }),
  ];

  test('voids the battle if its model never answered', () => {
    expect(play(battle, failure(1, 'rejected'), 4).halt).toMatchObject({ type: 'void', fighter: 'a' });
  });

  test('voids it if the reply broke off', () => {
    expect(play(battle, [...exchange('a', 1), ...failure(2, 'broken')], 5).halt).toMatchObject({ type: 'void' });
  });

  test('is only out if it may have brought the rejection on itself', () => {
    const state = play(battle, [...exchange('a', 1), ...failure(2, 'rejected')], 5);
    expect(state).toMatchObject({ halt: null, fighters: [{ end: { end: 'error' } }] });
  });
});
