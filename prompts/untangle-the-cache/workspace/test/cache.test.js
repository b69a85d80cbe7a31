import assert from 'node:assert/strict';
import test from 'node:test';
import { setImmediate as settle } from 'node:timers/promises';
import { Cache } from '../src/cache.js';

function setUp(options) {
  const loads = [];
  const load = (key, signal) => new Promise((resolve, reject) => loads.push({ key, signal, resolve, reject }));
  return { cache: new Cache({ load, ...options }), loads };
}

test('callers share one load', async () => {
  const { cache, loads } = setUp();
  const results = Promise.all([cache.get('a'), cache.get('a')]);
  assert.equal(loads.length, 1);
  loads[0].resolve('x');
  assert.deepEqual(await results, ['x', 'x']);
});

test('loads wait for a slot', async () => {
  const { cache, loads } = setUp({ concurrency: 1 });
  cache.get('a');
  cache.get('b');
  assert.equal(loads.length, 1);
  loads[0].resolve('x');
  await settle();
  assert.equal(loads[1].key, 'b');
});

test('one caller leaving does not abort a shared load', async () => {
  const { cache, loads } = setUp();
  const controller = new AbortController();
  const leaver = cache.get('a', { signal: controller.signal });
  cache.get('a');
  controller.abort(new Error('gone'));
  await assert.rejects(leaver, /gone/);
  assert.equal(loads[0].signal.aborted, false);
});

test('a slow load does not overwrite a newer value', async () => {
  const { cache, loads } = setUp();
  cache.get('a');
  cache.set('a', 'new');
  loads[0].resolve('old');
  await settle();
  assert.equal(await cache.get('a'), 'new');
});
