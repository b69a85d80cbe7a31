import { createParser } from 'eventsource-parser';
import type { Dialect, Reading } from './dialect.ts';

/** Reads a reply as it passes, streamed or not. */
export class Meter {
  private readonly reading: Reading = { text: '', callsTool: false, complete: false, tokens: null };
  private readonly decoder = new TextDecoder();
  private readonly parser = createParser({ onEvent: ({ data }) => this.read(data) });
  private whole = '';

  constructor(
    private readonly dialect: Dialect,
    private readonly streamed: boolean,
  ) {}

  push(chunk: Uint8Array): void {
    const text = this.decoder.decode(chunk, { stream: true });
    if (this.streamed) this.parser.feed(text);
    else this.whole += text;
  }

  finish(): Reading {
    if (!this.streamed) this.read(this.whole);
    return this.reading;
  }

  private read(json: string): void {
    this.dialect.read(this.reading, parseOrNothing(json));
  }
}

export function parseOrNothing(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
