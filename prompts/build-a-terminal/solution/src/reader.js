const [BEL, CAN, SUB, ESC] = '\x07\x18\x1a\x1b';

/** Turns bytes into calls of the handler's print, control, escape and csi. */
export class Reader {
  #decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  #state = 'text';
  #collected = '';
  #handler;

  constructor(handler) {
    this.#handler = handler;
  }

  write(bytes) {
    for (const char of this.#decoder.decode(bytes, { stream: true })) this.#read(char);
  }

  #read(char) {
    if (char >= '\x7f' && char <= '\x9f') return;
    if (char === ESC) return this.#enter('escape');
    if (char === CAN || char === SUB || (char === BEL && this.#state === 'osc')) return this.#enter('text');
    if (this.#state === 'osc' || this.#state === 'string') return;
    if (char < ' ') return this.#handler.control(char);
    if (this.#state === 'text' || char > '\x9f') {
      this.#enter('text');
      return this.#handler.print(char);
    }
    if (char < (this.#state === 'csi' ? '@' : '0')) this.#collected += char;
    else if (this.#state === 'csi') this.#endCsi(char);
    else this.#endEscape(char);
  }

  #endEscape(final) {
    if (this.#collected) return this.#enter('text');
    if (final === '[') return this.#enter('csi');
    if (final === ']') return this.#enter('osc');
    if ('PX^_'.includes(final)) return this.#enter('string');
    this.#enter('text');
    this.#handler.escape(final);
  }

  #endCsi(final) {
    const match = /^(\??)([\d;]*)$/.exec(this.#collected);
    this.#enter('text');
    if (match) this.#handler.csi(match[1], match[2].split(';').map(Number), final);
  }

  #enter(state) {
    this.#state = state;
    this.#collected = '';
  }
}
