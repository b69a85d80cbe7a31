import { Line } from './line.js';
import { Reader } from './reader.js';
import { width } from './width.js';

const HOME = { x: 0, y: 0, parked: false, origin: false };

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export class Terminal {
  #screen;
  #reader;

  constructor(columns, rows) {
    this.#screen = new Screen(columns, rows);
    this.#reader = new Reader(this.#screen);
  }

  write(bytes) {
    this.#reader.write(bytes);
  }

  snapshot() {
    const { lines, cursor, scrollback } = this.#screen;
    return {
      lines: lines.map((line) => line.text),
      cursor: { row: cursor.y + 1, column: cursor.x + 1 },
      scrollback: [...scrollback],
    };
  }
}

// Unlike the spec, x and y count from 0.
class Screen {
  scrollback = [];

  constructor(columns, rows) {
    this.columns = columns;
    this.rows = rows;
    this.reset();
  }

  reset() {
    this.lines = this.blankLines(this.rows);
    this.cursor = { ...HOME };
    this.saved = HOME;
    this.hiddenMain = null;
    this.top = 0;
    this.bottom = this.rows - 1;
    this.tabStops = Array.from({ length: this.columns }, (_, x) => x > 0 && x % 8 === 0);
    this.autowrap = true;
    this.inserting = false;
  }

  get line() {
    return this.lines[this.cursor.y];
  }

  print(char) {
    const { cursor } = this;
    const size = width(char);
    if (size === 0) {
      if (cursor.x > 0) this.line.append(cursor.parked ? cursor.x : cursor.x - 1, char);
      return;
    }
    if (cursor.parked || cursor.x + size > this.columns) {
      if (this.autowrap) this.lineFeed(0);
      else if (size === 2) return;
    }
    if (this.inserting) this.line.insert(cursor.x, size);
    this.line.put(cursor.x, char, size);
    cursor.parked = cursor.x + size === this.columns;
    cursor.x = Math.min(cursor.x + size, this.columns - 1);
  }

  control(char) {
    const { x, y } = this.cursor;
    if (char === '\b') this.move(x - 1, y);
    else if (char === '\r') this.move(0, y);
    else if ('\n\v\f'.includes(char)) this.lineFeed(x);
    else if (char === '\t') {
      const stop = this.tabStops.indexOf(true, x + 1);
      this.cursor.x = stop === -1 ? this.columns - 1 : stop;
    }
  }

  escape(final) {
    if (final === 'D') this.lineFeed(this.cursor.x);
    else if (final === 'E') this.lineFeed(0);
    else if (final === 'M') this.reverseFeed();
    else if (final === 'H') this.tabStops[this.cursor.x] = true;
    else if (final === '7') this.saved = { ...this.cursor };
    else if (final === '8') this.cursor = { ...this.saved };
    else if (final === 'c') this.reset();
  }

  csi(prefix, parameters, final) {
    if (final === 'h' || final === 'l') return parameters.forEach((mode) => this.setMode(prefix + mode, final === 'h'));

    const { x, y } = this.cursor;
    const [first, second] = parameters;
    const n = first || 1;
    switch (prefix + final) {
      case 'A':
        return this.move(x, Math.max(y - n, y >= this.top ? this.top : 0));
      case 'B':
        return this.move(x, Math.min(y + n, y <= this.bottom ? this.bottom : this.rows));
      case 'C':
        return this.move(x + n, y);
      case 'D':
        return this.move(x - n, y);
      case 'G':
        return this.move(n - 1, y);
      case 'd':
        return this.address(x, n - 1);
      case 'H':
      case 'f':
        return this.address((second || 1) - 1, n - 1);
      case 'K':
        return this.eraseLine(first);
      case 'J':
        return this.eraseScreen(first);
      case 'X':
        this.line.erase(x, x + n);
        return this.move(x, y);
      case '@':
        this.line.insert(x, n);
        return this.move(x, y);
      case 'P':
        this.line.remove(x, n);
        return this.move(x, y);
      case 'S':
        return this.scrollUp(n);
      case 'T':
        return this.insertLines(this.top, n);
      case 'L':
      case 'M':
        if (y < this.top || y > this.bottom) return;
        if (final === 'L') this.insertLines(y, n);
        else this.removeLines(y, n);
        return this.move(0, y);
      case 'r':
        return this.setRegion(n - 1, Math.min(second || this.rows, this.rows) - 1);
      case 'g':
        if (first === 0) this.tabStops[x] = false;
        if (first === 3) this.tabStops.fill(false);
    }
  }

  setMode(mode, on) {
    if (mode === '4') this.inserting = on;
    else if (mode === '?7') this.autowrap = on;
    else if (mode === '?6') {
      this.cursor.origin = on;
      this.address(0, 0);
    } else if (mode === '?1049' && on && !this.hiddenMain) {
      this.hiddenMain = { lines: this.lines, saved: { ...this.cursor } };
      this.lines = this.blankLines(this.rows);
      this.saved = HOME;
    } else if (mode === '?1049' && !on && this.hiddenMain) {
      Object.assign(this, this.hiddenMain, { hiddenMain: null });
      this.cursor = { ...this.saved };
    }
  }

  setRegion(top, bottom) {
    if (top >= bottom) return;
    Object.assign(this, { top, bottom });
    this.address(0, 0);
  }

  move(x, y) {
    Object.assign(this.cursor, { x: clamp(x, 0, this.columns - 1), y: clamp(y, 0, this.rows - 1), parked: false });
  }

  address(x, y) {
    this.move(x, this.cursor.origin ? Math.min(this.top + y, this.bottom) : y);
  }

  lineFeed(x) {
    const { y } = this.cursor;
    if (y === this.bottom) this.scrollUp(1);
    this.move(x, y === this.bottom ? y : y + 1);
  }

  reverseFeed() {
    const { x, y } = this.cursor;
    if (y === this.top) this.insertLines(y, 1);
    this.move(x, y === this.top ? y : y - 1);
  }

  eraseLine(part) {
    if (part > 2) return;
    const { x, y } = this.cursor;
    this.line.erase(part === 0 ? x : 0, part === 1 ? x + 1 : this.columns);
    this.move(x, y);
  }

  eraseScreen(part) {
    if (part === 3) this.scrollback = [];
    if (part > 2) return;
    const { y } = this.cursor;
    for (const line of this.lines.slice(part === 0 ? y + 1 : 0, part === 1 ? y : this.rows)) line.erase(0);
    this.eraseLine(part);
  }

  scrollUp(count) {
    const removed = this.removeLines(this.top, count);
    if (this.top === 0 && !this.hiddenMain) this.scrollback.push(...removed.map((line) => line.text));
  }

  removeLines(y, wanted) {
    const count = Math.min(wanted, this.bottom + 1 - y);
    this.lines.splice(this.bottom + 1, 0, ...this.blankLines(count));
    return this.lines.splice(y, count);
  }

  insertLines(y, wanted) {
    const count = Math.min(wanted, this.bottom + 1 - y);
    this.lines.splice(this.bottom + 1 - count, count);
    this.lines.splice(y, 0, ...this.blankLines(count));
  }

  blankLines(count) {
    return Array.from({ length: count }, () => new Line(this.columns));
  }
}
