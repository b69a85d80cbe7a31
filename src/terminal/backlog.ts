/** Anything but text, tabs, line ends and styles. In UTF-8, C2 80 to C2 9F are controls too. */
const NOT_PLAIN = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f]|\x1b(?!\[[\d;:]*m)|\xc2[\x80-\x9f]/;
const CUT_SHORT = /(?:\x1b(?:\[[\d;:]*)?|\xc2)$/;
const LONGEST_STYLE = 64;

/**
 * Plain output that the emulator has not had yet. Such output asks nothing and sets no mode, so it can wait until
 * someone looks, and then only the lines that would still be on the screen or in the scrollback need emulating.
 */
export class Backlog {
  length = 0;
  private chunks: string[] = [];
  /** The beginning of a style, at the end of the last chunk. */
  private open = '';

  /** Takes the bytes, unless they are not plain. */
  add(bytes: Uint8Array): boolean {
    const chunk = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
    const text = this.open + chunk;
    const open = CUT_SHORT.exec(text.slice(-LONGEST_STYLE))?.[0] ?? '';
    if (NOT_PLAIN.test(open ? text.slice(0, -open.length) : text)) return false;
    this.open = open;
    this.chunks.push(chunk);
    this.length += chunk.length;
    return true;
  }

  /** Empties it, and gives bytes with the same effect on a terminal that keeps no more than this many lines. */
  take(lines: number): Buffer {
    const text = this.chunks.join('');
    [this.chunks, this.open, this.length] = [[], '', 0];
    let cut = text.length;
    for (let count = 0; count <= lines && cut > 0; count++) cut = text.lastIndexOf('\r\n', cut - 1);
    if (cut <= 0) return Buffer.from(text, 'latin1');

    // Of all that is skipped, only the styles since the last reset still matter.
    const skipped = text.slice(0, cut);
    const reset = Math.max(0, ...['\x1b[m', '\x1b[0m'].map((style) => skipped.lastIndexOf(style)));
    const styles = skipped.slice(reset).match(/\x1b\[[\d;:]*m/g) ?? [];
    return Buffer.from(styles.join('') + text.slice(cut), 'latin1');
  }
}
