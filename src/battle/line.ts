import { Pty } from '../arena/pty.ts';
import type { Size } from '../model/battle.ts';
import { answerQueries, type Colours, DARK } from '../terminal/queries.ts';
import { QUERIES, type Query, trailingQuery } from '../terminal/sequences.ts';
import { Terminal } from '../terminal/terminal.ts';
import type { Chunk } from '../terminal/traffic.ts';
import type { Journal } from './journal.ts';

/** What the byte inspector shows live. The record has the rest. */
const RECENT_CHUNKS = 200;

/** The line between a fighter and its emulator. All bytes go to the record first. */
export class Line {
  readonly terminal: Terminal;
  readonly pty: Pty;
  colours: Colours = DARK;
  outputBytes = 0;
  recent: Chunk[] = [];
  readonly onOutput: (() => unknown)[] = [];

  constructor(
    private readonly fighter: string,
    private readonly journal: Journal,
    size: Size,
    /** The names of the queries that are to get no answer. */
    muted: string[],
  ) {
    this.terminal = new Terminal(size);
    this.pty = new Pty(size, {
      input: (bytes) => this.note('in', bytes),
      output: (bytes) => {
        this.note('out', bytes);
        this.outputBytes += bytes.length;
        this.terminal.write(bytes);
        for (const listener of this.onOutput) listener();
      },
    });
    const silenced = QUERIES.filter(({ name }) => muted.includes(name) || muted.includes('all'));
    answerQueries(
      this.terminal,
      () => this.colours,
      (text) => silenced.some(({ reply }) => reply.test(text)) || this.send(text),
    );
  }

  send(keys: string | Buffer): void {
    this.pty.write(Buffer.from(keys));
  }

  resize(size: Size): void {
    this.journal.record?.step(this.fighter, { t: this.journal.now(), stream: 'size', size });
    this.terminal.resize(size);
    this.pty.resize(size);
  }

  /** The query that the program's output ends with, if it has been sent nothing since. */
  unansweredQuery(): Query | undefined {
    const sinceInput = this.recent
      .slice(this.recent.findLastIndex(({ direction }) => direction === 'in') + 1)
      .slice(-4);
    return trailingQuery(
      Buffer.concat(sinceInput.flatMap((chunk) => ('bytes' in chunk ? chunk.bytes : []))).toString(),
    );
  }

  keep(chunk: Chunk): void {
    if (this.recent.push(chunk) >= 2 * RECENT_CHUNKS) this.recent = this.recent.slice(-RECENT_CHUNKS);
  }

  private note(direction: 'in' | 'out', bytes: Buffer): void {
    const t = this.journal.now();
    this.journal.record?.bytes(this.fighter, direction, t, bytes);
    this.keep({ t, direction, bytes });
  }
}
