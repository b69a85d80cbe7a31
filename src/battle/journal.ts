import type { Battle, Size } from '../model/battle.ts';
import { DRAW_SECONDS } from '../model/blows.ts';
import type { Event, Timed } from '../model/events.ts';
import { reduce } from '../model/reduce.ts';
import { nextRuling } from '../model/rulings.ts';
import { initialState, type State } from '../model/state.ts';
import { causeOf } from '../input/error.ts';
import { RecordWriter } from '../record/writer.ts';

/** How late a ruling that only the clock brings can be. */
const TICK_MS = 50;

/** The one event stream. Each event is timed, recorded and reduced here, and then the rules are consulted. */
export class Journal {
  state: State;
  record?: RecordWriter;
  private origin = performance.now();
  private readonly listeners = new Set<(event: Timed) => void>();
  private ticks: [number, number] = [0, 0];
  private ticker?: NodeJS.Timeout;

  constructor(
    battle: Battle,
    private readonly isWatched: boolean,
  ) {
    this.state = initialState(battle);
  }

  /** Seconds on a clock that never jumps. */
  now(): number {
    return Math.round((performance.now() - this.origin) * 1000) / 1e6;
  }

  open(folder: string, size: Size): RecordWriter {
    this.record = new RecordWriter(folder, this.state.battle, size, (error) => {
      const cause = `the record could not be written: ${causeOf(error)}`;
      const fix = `Make room in ${folder}.`;
      if (!this.state.halt) queueMicrotask(() => this.emit({ type: 'void', cause, fix, lasting: true }));
    });
    this.origin = performance.now();
    this.take({ type: 'start', t: 0 });
    this.ticker = setInterval(() => this.tick(), TICK_MS).unref();
    // Only a signal proves a suspension. A long gap alone could be a fighter's doing, by hogging the machine.
    process.setMaxListeners(0).on('SIGCONT', this.onResume);
    return this.record;
  }

  /** Events before `open` or after the verdict are not part of the battle. */
  emit = (event: Event): void => {
    if (!this.record) return;
    this.take({ ...event, t: this.now() });
    if (event.type !== 'verdict') return this.rule();
    clearInterval(this.ticker);
    process.off('SIGCONT', this.onResume);
    this.record.close(event.result);
    this.record = undefined;
  };

  /** A fault of the machine's, or of ours, is nobody's loss. */
  breakDown = (error: unknown): void => {
    this.emit({ type: 'void', cause: `the referee failed: ${causeOf(error)}`, fix: 'Run the battle again.' });
  };

  /** Returns the function that stops listening. */
  listen(listener: (event: Timed) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves when the condition holds, or the battle is cut short. */
  until(condition: (state: State) => unknown): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (!this.state.halt && !condition(this.state)) return;
        stop();
        resolve();
      };
      const stop = this.listen(check);
      check();
    });
  }

  private take(event: Timed): void {
    this.record?.event(event);
    this.state = reduce(this.state, event);
    for (const listener of this.listeners) listener(event);
  }

  private tick(): void {
    this.ticks = [this.ticks[1], this.now()];
    this.rule();
  }

  /** The first tick after a suspension may come before this, or after it. */
  private readonly onResume = (): void => {
    const seconds = this.now() - this.ticks[0];
    if (seconds > DRAW_SECONDS) this.emit({ type: 'suspended', seconds });
  };

  private rule(): void {
    const ruling = nextRuling(this.state, this.now(), this.isWatched);
    if (ruling) this.emit(ruling);
  }
}
