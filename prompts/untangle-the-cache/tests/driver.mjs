import { getEventListeners } from 'node:events';
import { setImmediate as settle } from 'node:timers/promises';
import { Cache } from 'file:///app/src/cache.js';

const LITERALS = { undefined, null: null, false: false, zero: 0, NaN };

const read = (word) => (Object.hasOwn(LITERALS, word) ? LITERALS[word] : word);
const show = (value) => (value instanceof Error ? `Error(${value.message})` : String(value));

/** Plays each step, lets promises settle, and returns the events of each. checks.mjs explains the notation. */
export default async function answer({ options, steps }) {
  const events = [];
  const hooks = new Map();
  const controllers = {};
  const loads = [];
  const instant = new Map();
  let time = 0;

  const play = (step) => {
    for (const [name, ...words] of step.split(', ').map((action) => action.split(' '))) actions[name](...words);
  };
  const emit = (event) => {
    events.push(event);
    const hook = hooks.get(event);
    hooks.delete(event);
    if (hook) play(hook);
  };
  const watch = (name, promise) =>
    promise.then(
      (value) => emit(`${name} = ${show(value)}`),
      (error) => emit(`${name} ! ${show(error)}`),
    );

  function load(key, signal) {
    if (typeof key === 'number' && key > 0) throw key;
    let settlers;
    const promise = new Promise((resolve, reject) => (settlers = { resolve, reject }));
    const number = loads.push(settlers);
    signal.addEventListener('abort', () => emit(`dropped ${number}`));
    emit(`load ${number} ${key}`);
    return instant.has(key) ? instant.get(key)() : promise;
  }

  const cache = new Cache({ ...options, load, now: () => time });
  const controller = (name) => (controllers[name] ??= new AbortController());
  const actions = {
    get: (caller, key, signal) =>
      watch(caller, signal ? cache.get(read(key), { signal: controller(signal).signal }) : cache.get(read(key))),
    set: (key, value) => cache.set(read(key), read(value)),
    invalidate: (key) => cache.invalidate(read(key)),
    close: () =>
      cache.close().then(
        () => emit('closed'),
        () => emit('close failed'),
      ),
    abort: (signal) => controller(signal).abort(signal),
    listeners: (signal) => emit(`${getEventListeners(controller(signal).signal, 'abort').length} listeners`),
    resolve: (number, value) => loads[number - 1]?.resolve(read(value)),
    reject: (number, error) => loads[number - 1]?.reject(read(error)),
    returns: (key, value) => instant.set(key, () => value),
    throws: (key, error) =>
      instant.set(key, () => {
        throw error;
      }),
    time: (value) => (time = Number(value)),
    flood: (count) =>
      Promise.allSettled(Array.from({ length: Number(count) }, (_, index) => cache.get(index + 1))).then((results) =>
        emit(`${results.filter(({ reason }, index) => reason === index + 1).length} rejected`),
      ),
  };

  const onUnhandled = () => emit('unhandled rejection');
  process.on('unhandledRejection', onUnhandled);
  const transcript = [];
  for (const step of steps) {
    const hook = /^on (.+): (.+)$/.exec(step);
    if (hook) hooks.set(hook[1], hook[2]);
    else play(step);
    await settle();
    // The spec leaves open how many microtasks anything takes, and so the order within a step.
    transcript.push(events.splice(0).sort().join(', '));
  }
  process.off('unhandledRejection', onUnhandled);
  return transcript;
}
