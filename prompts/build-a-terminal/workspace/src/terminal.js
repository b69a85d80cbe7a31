export class Terminal {
  constructor(columns, rows) {
    this.columns = columns;
    this.rows = rows;
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    throw new Error(`not implemented: cannot write ${bytes.length} bytes`);
  }

  snapshot() {
    return { lines: Array(this.rows).fill(''), cursor: { row: 1, column: 1 }, scrollback: [] };
  }
}
