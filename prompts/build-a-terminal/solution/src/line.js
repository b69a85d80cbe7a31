// The right half of a wide character. Being empty, it adds nothing to the line's text.
const TAIL = '';

const blanks = (count) => Array(count).fill(' ');

/** One row of cells, counted from 0, that never holds half of a wide character. */
export class Line {
  #cells;

  constructor(columns) {
    this.#cells = blanks(columns);
  }

  get text() {
    return this.#cells.join('').replace(/ +$/, '');
  }

  put(x, char, size) {
    this.erase(x, x + size);
    this.#cells[x] = char;
    if (size === 2) this.#cells[x + 1] = TAIL;
  }

  append(x, mark) {
    this.#cells[this.#cells[x] === TAIL ? x - 1 : x] += mark;
  }

  erase(from, to = this.#cells.length) {
    this.#cut(from);
    this.#cut(to);
    this.#cells.fill(' ', from, to);
  }

  insert(x, wanted) {
    const count = Math.min(wanted, this.#cells.length - x);
    this.#cut(x);
    this.#cut(this.#cells.length - count);
    this.#cells.splice(-count);
    this.#cells.splice(x, 0, ...blanks(count));
  }

  remove(x, count) {
    this.erase(x, x + count);
    this.#cells.push(...this.#cells.splice(x, count));
  }

  #cut(x) {
    if (this.#cells[x] === TAIL) this.#cells.fill(' ', x - 1, x + 1);
  }
}
