import { Limiter } from './limiter.js';
import { Store } from './store.js';

export class Cache {
  #load;
  #limiter;
  #store;
  #loads = new Map();
  #closed = false;

  constructor({ load, concurrency = Infinity, capacity = Infinity, ttl = Infinity, now = Date.now }) {
    this.#load = load;
    this.#limiter = new Limiter(concurrency);
    this.#store = new Store({ capacity, ttl, now });
  }

  async get(key, { signal } = {}) {
    if (this.#closed) throw new Error('closed');
    const stored = this.#store.read(key);
    if (stored !== undefined) return stored;
    signal?.throwIfAborted();

    const { promise, controller } = this.#loads.get(key) ?? this.#start(key);
    return new Promise((resolve, reject) => {
      signal?.addEventListener('abort', () => {
        controller.abort();
        reject(signal.reason);
      });
      promise.then(resolve, reject);
    });
  }

  set(key, value) {
    this.#store.write(key, value);
  }

  invalidate(key) {
    this.#store.delete(key);
    this.#loads.delete(key);
  }

  async close() {
    this.#closed = true;
    const loads = [...this.#loads.values()];
    for (const { controller } of loads) controller.abort();
    await Promise.all(loads.map(({ promise }) => promise));
  }

  #start(key) {
    const controller = new AbortController();
    const promise = this.#limiter.run(() => this.#load(key, controller.signal));
    promise.then(
      (value) => {
        this.#store.write(key, value);
        this.#loads.delete(key);
      },
      () => this.#loads.delete(key),
    );
    const load = { promise, controller };
    this.#loads.set(key, load);
    return load;
  }
}
