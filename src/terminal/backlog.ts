/** Anything but text, tabs, line ends and styles. In UTF-8, C2 80 to C2 9F are controls too. */
const NOT_PLAIN = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f]|\x1b(?!\[[\d;:]*m)|\xc2[\x80-\x9f]/;
const CUT_SHORT = /(?:\x1b(?:\[[\d;:]*)?|\xc2)$/;
const LONGEST_STYLE = 64;
const ESC = 0x1b;
const NEW_LINE = Buffer.from('\r\n');
const RESETS = ['\x1b[m', '\x1b[0m'];

/**
 * Plain output that the emulator has not had yet. Such output asks nothing and sets no mode, so it can wait until
 * someone looks, and then only the lines that would still be on the screen or in the scrollback need emulating.
 */
export class Backlog {
  length = 0;
  /** Used again and again: keeping each chunk would keep the garbage collector busy in a flood. */
  private store = Buffer.alloc(0);
  /** The beginning of a style, at the end of the last chunk. */
  private open = '';

  /** Takes the bytes, unless they are not plain. */
  add(bytes: Uint8Array): boolean {
    const text = this.open + Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
    const open = CUT_SHORT.exec(text.slice(-LONGEST_STYLE))?.[0] ?? '';
    if (NOT_PLAIN.test(open ? text.slice(0, -open.length) : text)) return false;
    this.open = open;
    const length = this.length + bytes.length;
    if (length > this.store.length) this.store = Buffer.concat([this.store], 2 * length);
    this.store.set(bytes, this.length);
    this.length = length;
    return true;
  }

  /** Drops what has no effect on a terminal that keeps no more than this many lines. Returns the length that is left. */
  shorten(lines: number): number {
    const bytes = this.store.subarray(0, this.length);
    let cut = bytes.length;
    for (let count = 0; count <= lines && cut > 0; count++) cut = bytes.lastIndexOf(NEW_LINE, cut - 1);
    if (cut <= 0) return this.length;
    const start = this.store.write(lastingStyles(bytes.subarray(0, cut)), 'latin1');
    return (this.length = start + bytes.copy(this.store, start, cut));
  }

  /** Empties it. The shortened bytes are good until it is next added to. */
  take(lines: number): Buffer {
    const bytes = this.store.subarray(0, this.shorten(lines));
    [this.open, this.length] = ['', 0];
    return bytes;
  }
}

/** Of text that is skipped, only the styles since the last reset still matter. */
function lastingStyles(bytes: Buffer): string {
  const styles: string[] = [];
  for (let at = bytes.length; at > 0 && (at = bytes.lastIndexOf(ESC, at - 1)) >= 0;) {
    styles.push(bytes.toString('latin1', at, bytes.indexOf('m', at) + 1));
    if (RESETS.includes(styles.at(-1)!)) break;
  }
  return styles.reverse().join('');
}
