export class ParseError extends Error {
  constructor(code, line, column) {
    super(`${code} error at ${line}:${column}`);
    Object.assign(this, { name: 'ParseError', code, line, column });
  }
}

export class Scanner {
  offset = 0;

  constructor(text) {
    this.text = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  }

  get done() {
    return this.offset >= this.text.length;
  }

  sees(literal) {
    return this.text.startsWith(literal, this.offset);
  }

  eat(literal) {
    if (!this.sees(literal)) return false;
    this.offset += literal.length;
    return true;
  }

  expect(literal) {
    if (!this.eat(literal)) this.fail('syntax');
  }

  // The pattern must be sticky, or it would skip ahead.
  match(pattern) {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.text)?.[0];
    this.offset += found?.length ?? 0;
    return found;
  }

  skipSpace() {
    this.match(/[ \t]*/y);
  }

  skipComment() {
    this.skipSpace();
    this.match(/#[^\n]*/y);
  }

  skipLines() {
    do this.skipComment();
    while (this.eat('\n'));
  }

  fail(code, offset = this.offset) {
    const lines = this.text.slice(0, offset).split('\n');
    const before = lines.at(-1);
    throw new ParseError(code, lines.length, [...before].length + 1);
  }
}
