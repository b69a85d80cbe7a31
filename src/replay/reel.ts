import { reduce } from '../model/reduce.ts';
import { initialState, type State } from '../model/state.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { Deck } from './deck.ts';
import type { Recording } from './recording.ts';
import { countUpTo } from './search.ts';

const EVENTS_PER_CHECKPOINT = 500;

/** A recording at one moment: the same reducer and the same emulator as live, fed up to that time. */
export class Reel {
  readonly start: number;
  readonly end: number;
  position: number;
  state: State;
  private folded = 0;
  private readonly states: State[];
  private readonly decks: Deck[];

  constructor(
    readonly recording: Recording,
    stride?: number,
  ) {
    const { battle, events, tapes, isBare } = recording;
    this.decks = tapes.map((tape) => new Deck(tape, stride));
    this.states = [(this.state = initialState(battle))];
    this.start = this.position = events[0]?.t ?? 0;
    this.end = Math.max(
      isBare ? battle.timeLimit : this.start,
      events.at(-1)?.t ?? 0,
      ...tapes.map(({ steps }) => steps.at(-1)?.t ?? 0),
    );
    this.seek(this.start);
  }

  get terminals(): Terminal[] {
    return this.decks.map(({ terminal }) => terminal);
  }

  seek(t: number): void {
    this.position = Math.min(this.end, Math.max(this.start, t));
    for (const deck of this.decks) deck.seek(this.position);

    const { events } = this.recording;
    const target = countUpTo(events, this.position);
    const nearest = Math.min(Math.floor(target / EVENTS_PER_CHECKPOINT), this.states.length - 1);
    if (target < this.folded || nearest * EVENTS_PER_CHECKPOINT > this.folded) {
      [this.state, this.folded] = [this.states[nearest]!, nearest * EVENTS_PER_CHECKPOINT];
    }
    while (this.folded < target) this.state = reduce(this.state, events[this.folded++]!);
  }

  /** Does a small part of the work that makes seeking quick. Returns false once it is all done. */
  index(): boolean {
    const from = (this.states.length - 1) * EVENTS_PER_CHECKPOINT;
    const batch = this.recording.events.slice(from, from + EVENTS_PER_CHECKPOINT);
    const isWhole = batch.length === EVENTS_PER_CHECKPOINT;
    if (isWhole) this.states.push(batch.reduce(reduce, this.states.at(-1)!));
    return this.decks.map((deck) => deck.index()).includes(true) || isWhole;
  }

  /** The times at which anything but a poll happens, nearest to `t` on one side of it. */
  neighbour(t: number, direction: 1 | -1): number {
    const lists = [this.recording.events, ...this.recording.tapes.map(({ steps }) => steps)];
    const times = lists.map((list) => {
      let index = direction > 0 ? countUpTo(list, t) : countUpTo(list, t - 1e-7) - 1;
      while ((list[index] as { type?: string } | undefined)?.type === 'poll') index += direction;
      return list[index]?.t ?? (direction > 0 ? this.end : this.start);
    });
    return direction > 0 ? Math.min(...times) : Math.max(...times);
  }
}
