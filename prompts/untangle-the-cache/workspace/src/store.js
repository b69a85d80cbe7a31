export class Store {
  // A Map keeps the order of insertion, so the first entry is the least recently used.
  #entries = new Map();
  #options;

  constructor(options) {
    this.#options = options;
  }

  read(key) {
    const entry = this.#entries.get(key);
    if (!entry || this.#options.now() > entry.expires) return undefined;
    this.#entries.delete(key);
    this.write(key, entry.value);
    return entry.value;
  }

  write(key, value) {
    const { capacity, ttl, now } = this.#options;
    if (this.#entries.size >= capacity) this.#entries.delete(this.#entries.keys().next().value);
    this.#entries.set(key, { value, expires: now() + ttl });
  }

  delete(key) {
    this.#entries.delete(key);
  }
}
