import { EventEmitter, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveBattle } from '../battle/battle.ts';
import { causeOf } from '../input/error.ts';
import type { Budget } from '../model/battle.ts';
import type { Usage } from '../model/result.ts';
import { isOverBudget } from '../model/rulings.ts';
import { addUsage, NO_USAGE, tokensOf } from '../model/state.ts';
import { isDecided } from './compare.ts';
import type { Glance } from './glance.ts';
import { type Attempt, isJudged, type Ledger } from './ledger.ts';
import type { Fixture } from './schedule.ts';
import type { Shelf } from './shelf.ts';

/** This many battles in a row that stay void through all their retries have a cause in common, whatever it is. */
const MAX_VOIDS_IN_A_ROW = 6;
const MAX_BACKOFF_SECONDS = 600;

/** One attempt that is under way. Whoever plays it fills in how to look at it. */
export interface Running {
  fixture: Fixture;
  /** From 1. */
  attempt: number;
  /** For its record. */
  folder: string;
  isQueued?: boolean;
  glance?: () => Glance;
  /** Only where it runs in this process. */
  battle?: LiveBattle;
}

/** Leaves a record in the attempt's folder, and calls `onSpend` as it spends. An error stops the series. */
export type Player = (running: Running, signal: AbortSignal, onSpend: () => void) => Promise<void>;

export interface Pace {
  jobs: number;
  budget: Budget | null;
  backoffSeconds: number;
  untilDecided: boolean;
}

export type Ending =
  { is: 'finished' | 'decided' | 'budget' | 'interrupted' } | { is: 'fault'; cause: string; error?: unknown };

export class LiveSeries extends EventEmitter<{ attempt: [Attempt] }> {
  readonly running = new Set<Running>();
  /** The first reason to end is kept. */
  ending?: Ending;
  private readonly halted = new AbortController();
  private voidsInARow = 0;
  private readonly progress = { since: performance.now(), settled: 0, open: 0 };

  constructor(
    readonly shelf: Shelf,
    readonly pace: Pace,
    private readonly play: Player,
  ) {
    super();
    setMaxListeners(0, this.halted.signal);
  }

  get ledger(): Ledger {
    return this.shelf.ledger;
  }

  /** With what the running battles have spent so far. */
  get spent(): Usage {
    return [...this.running].map(({ glance }) => glance?.().usage ?? NO_USAGE).reduce(addUsage, this.ledger.spent);
  }

  /** At the pace so far. Undefined until there is one. */
  get secondsLeft(): number | undefined {
    const { since, settled, open } = this.progress;
    return settled > 0 ? ((performance.now() - since) / 1000 / settled) * (open - settled) : undefined;
  }

  async run(): Promise<Ending> {
    const open = this.ledger.fixtures.filter((fixture) => !this.ledger.isSettled(fixture));
    this.progress.open = open.length;
    const next = open.values();
    const lane = async () => {
      for (const fixture of next) {
        this.checkBudget();
        if (!this.ending && this.pace.untilDecided && isDecided(this.ledger)) this.ending = { is: 'decided' };
        if (this.ending) return;
        await this.settle(fixture).catch((error: unknown) => this.stop({ is: 'fault', cause: causeOf(error), error }));
      }
    };
    await Promise.all(Array.from({ length: this.pace.jobs }, lane));
    return (this.ending ??= { is: 'finished' });
  }

  /** Running battles are aborted, and will be played afresh when the series is resumed. */
  stop(ending: Ending): void {
    this.ending ??= ending;
    this.halted.abort(ending.is === 'budget' ? "the series' budget was spent" : 'the series was stopped');
  }

  /** A battle keeps its lane while it backs off, so that a struggling API gets fewer requests. */
  private async settle(fixture: Fixture): Promise<void> {
    const { ledger } = this;
    let attempt: Attempt | undefined;
    while (!ledger.isSettled(fixture)) {
      if (attempt?.outcome === 'void') {
        const seconds = Math.min(this.pace.backoffSeconds * 2 ** (ledger.voidsAt(fixture) - 1), MAX_BACKOFF_SECONDS);
        await sleep(seconds * 1000, undefined, { signal: this.halted.signal }).catch(() => {});
      }
      if (this.ending) return;
      attempt = await this.attempt(fixture);
      if (attempt?.lasting) this.stop({ is: 'fault', cause: attempt.reason });
    }
    this.progress.settled++;
    this.voidsInARow = isJudged(attempt!) ? 0 : this.voidsInARow + 1;
    if (this.voidsInARow >= MAX_VOIDS_IN_A_ROW)
      this.stop({
        is: 'fault',
        cause: `${this.voidsInARow} battles in a row stayed void. The last: ${attempt!.reason}`,
      });
  }

  private async attempt(fixture: Fixture): Promise<Attempt | undefined> {
    const { shelf, ledger } = this;
    const running = { fixture, attempt: ledger.attemptsAt(fixture).length + 1, folder: shelf.folderFor(fixture) };
    this.running.add(running);
    await this.play(running, this.halted.signal, this.checkBudget).finally(() => this.running.delete(running));
    const attempt = shelf.file(fixture);
    if (attempt) this.emit('attempt', attempt);
    return attempt;
  }

  private readonly checkBudget = (): void => {
    const { budget } = this.pace;
    if (!budget) return;
    const { spent } = this;
    if (isOverBudget(spent, budget)) this.stop({ is: 'budget' });
    if (budget.unit === 'usd' && spent.usd === null && tokensOf(spent) > 0) {
      const cause = 'a model with no known price was used, so dollars cannot be counted. Give --budget in tokens.';
      this.stop({ is: 'fault', cause });
    }
  };
}
