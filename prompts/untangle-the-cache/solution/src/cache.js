import { Store } from './store.js';

// Calling `load` and aborting its signal both run code that may call back in, so each comes after the bookkeeping.
export class Cache {
  #load;
  #concurrency;
  #store;
  #loads = new Map();
  #queue = new Set();
  #running = new Set();
  #closers = [];
  #closed = false;

  constructor({ load, concurrency = Infinity, capacity = Infinity, ttl = Infinity, now = Date.now }) {
    this.#load = load;
    this.#concurrency = concurrency;
    this.#store = new Store({ capacity, ttl, now });
  }

  get(key, { signal } = {}) {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new Error('closed');
      signal?.throwIfAborted();
      const entry = this.#store.read(key);
      if (entry) return resolve(entry.value);

      const { callers } = this.#loads.get(key) ?? this.#enqueue(key, new Set());
      const leave = () => {
        callers.delete(caller);
        caller.unlisten();
        reject(signal.reason);
        if (callers.size === 0) this.#detach(this.#loads.get(key)).controller?.abort();
      };
      const caller = { resolve, reject, unlisten: () => signal?.removeEventListener('abort', leave) };
      callers.add(caller);
      signal?.addEventListener('abort', leave);
      this.#fillSlots();
    });
  }

  set(key, value) {
    if (this.#closed) return;
    this.#store.write(key, value);
    const load = this.#loads.get(key);
    if (!load) return;
    this.#answer(load, 'resolve', value);
    load.controller?.abort();
  }

  invalidate(key) {
    this.#store.delete(key);
    const load = this.#loads.get(key);
    if (!this.#running.has(load)) return;
    this.#enqueue(key, load.callers);
    this.#fillSlots();
    load.controller.abort();
  }

  async close() {
    this.#closed = true;
    const loads = [...this.#loads.values()];
    for (const load of loads) this.#answer(load, 'reject', new Error('closed'));
    for (const load of loads) load.controller?.abort();
    if (this.#running.size > 0) await new Promise((resolve) => this.#closers.push(resolve));
  }

  #enqueue(key, callers) {
    const load = { key, callers, controller: undefined };
    this.#loads.set(key, load);
    this.#queue.add(load);
    return load;
  }

  #detach(load) {
    this.#loads.delete(load.key);
    this.#queue.delete(load);
    return load;
  }

  #answer(load, verb, result) {
    for (const caller of this.#detach(load).callers) {
      caller.unlisten();
      caller[verb](result);
    }
  }

  #fillSlots() {
    while (this.#queue.size > 0 && this.#running.size < this.#concurrency) {
      const [load] = this.#queue;
      this.#queue.delete(load);
      this.#running.add(load);
      load.controller = new AbortController();
      new Promise((resolve) => resolve(this.#load(load.key, load.controller.signal))).then(
        (value) => this.#finish(load, 'resolve', value),
        (error) => this.#finish(load, 'reject', error),
      );
    }
  }

  #finish(load, verb, result) {
    this.#running.delete(load);
    if (this.#loads.get(load.key) === load) {
      if (verb === 'resolve') this.#store.write(load.key, result);
      this.#answer(load, verb, result);
    }
    this.#fillSlots();
    if (this.#running.size === 0) for (const resolve of this.#closers.splice(0)) resolve();
  }
}
