export class Store {
  // A Map keeps the order of insertion, so the first entry is the least recently used.
  #entries = new Map();
  #options;

  constructor(options) {
    this.#options = options;
  }

  // Returns the entry, because undefined is a value too.
  read(key) {
    const entry = this.#entries.get(key);
    if (!entry || !this.#isFresh(entry)) return undefined;
    this.#use(key, entry);
    return entry;
  }

  write(key, value) {
    const { capacity, now } = this.#options;
    this.#use(key, { value, stored: now() });
    if (this.#entries.size <= capacity) return;
    for (const [other, entry] of this.#entries) if (!this.#isFresh(entry)) this.delete(other);
    if (this.#entries.size > capacity) this.delete(this.#entries.keys().next().value);
  }

  delete(key) {
    this.#entries.delete(key);
  }

  #use(key, entry) {
    this.#entries.delete(key);
    this.#entries.set(key, entry);
  }

  #isFresh({ stored }) {
    return this.#options.now() - stored < this.#options.ttl;
  }
}
