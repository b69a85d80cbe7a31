import { nameInput, nameOutput } from './names.ts';
import { isText, isUnfinished, QUERIES, splitSequences } from './sequences.ts';

/** A program that has not had its answer by now is not getting one. */
const REPLY_SECONDS = 1;
/** An unfinished sequence longer than this is shown in pieces, so that an endless one takes bounded memory. */
const MAX_CARRIED = 4096;
const MAX_HELD = 10_000;

/** Bytes one way, or a change that is not in the bytes, such as raw mode. */
export type Chunk = { t: number } & (
  { direction: 'in' | 'out'; bytes: Uint8Array } | { direction: 'tty'; change: string }
);

export interface Entry {
  t: number;
  direction: Chunk['direction'];
  text: string;
  meaning: string;
  /** For a query: its reply, or null if it got none. */
  reply?: { t: number; text: string } | null;
}

/** Both directions in time order, each sequence named, and each query paired with its reply. */
export function* readTraffic(chunks: Iterable<Chunk>): Generator<Entry> {
  const decoders = { in: new TextDecoder(), out: new TextDecoder() };
  let [carried, now] = ['', 0];
  // Entries wait here for as long as a query before them may still be answered.
  const held: Entry[] = [];
  const isOpen = (entry: Entry) => entry.reply === null && now - entry.t < REPLY_SECONDS && held.length < MAX_HELD;

  for (const chunk of chunks) {
    const { t, direction } = chunk;
    now = t;
    if (direction === 'tty') {
      held.push({ t, direction, text: '', meaning: chunk.change });
    } else {
      const text = decoders[direction].decode(chunk.bytes, { stream: true });
      const tokens = splitSequences(direction === 'out' ? carried + text : text);
      const last = tokens.at(-1) ?? '';
      if (direction === 'out') carried = isUnfinished(last) && last.length < MAX_CARRIED ? tokens.pop()! : '';
      for (const token of tokens) held.push(direction === 'out' ? output(t, token) : input(t, token, held));
    }
    const open = held.findIndex(isOpen);
    yield* held.splice(0, open < 0 ? held.length : open);
  }
  yield* held;
  if (carried) yield { t: now, direction: 'out', text: carried, meaning: 'unfinished sequence' };
}

function output(t: number, text: string): Entry {
  const meaning = nameOutput(text);
  return { t, direction: 'out', text, meaning, ...(meaning.startsWith('query') && { reply: null }) };
}

function input(t: number, text: string, held: Entry[]): Entry {
  const query = isText(text) ? undefined : QUERIES.find(({ reply }) => reply.test(text));
  const asked = query && held.find((entry) => entry.reply === null && query.asks.test(entry.text));
  if (asked) asked.reply = { t, text };
  return { t, direction: 'in', text, meaning: asked ? `reply (${query.name})` : nameInput(text) };
}

/** The bytes with every control spelled out, so that no terminal obeys them. */
export function spell(text: string): string {
  const short: Record<string, string> = { '\x1b': '\\e', '\r': '\\r', '\n': '\\n', '\t': '\\t', '\\': '\\\\' };
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\\]/gu, (char) => {
    const code = char.codePointAt(0)!;
    return short[char] ?? (code < 256 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u{${code.toString(16)}}`);
  });
}

/** One line, with the meaning first, since a run of text can be of any length. */
export function describeEntry({ t, direction, text, meaning, reply }: Entry): string {
  const answer =
    reply === undefined
      ? ''
      : reply
        ? ` ← ${spell(reply.text)} after ${((reply.t - t) * 1000).toFixed(1)} ms`
        : ' ← NO REPLY';
  return `${direction.padEnd(3)} ${spell(meaning).padEnd(22)} ${spell(text)}${answer}`.trimEnd();
}

/** An entry passes if its line holds any of the words that `|` separates, in any letter case. */
export function filterBy(filter: string): (entry: Entry) => boolean {
  const words = filter.toLowerCase().split('|');
  return (entry) => !filter || words.some((word) => describeEntry(entry).toLowerCase().includes(word));
}
