export class Limiter {
  #free;
  #waiting = [];

  constructor(slots) {
    this.#free = slots;
  }

  async run(task) {
    if (this.#free <= 0) await new Promise((resolve) => this.#waiting.push(resolve));
    this.#free--;
    return Promise.resolve(task()).finally(() => {
      this.#free++;
      this.#waiting.shift()?.();
    });
  }
}
