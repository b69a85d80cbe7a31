import type { FighterResult, Result, Usage } from '../model/result.ts';
import { addUsage, NO_USAGE } from '../model/state.ts';
import { type Fixture, schedule } from './schedule.ts';
import type { Series } from './series.ts';

/** What a series keeps in memory of one record. */
export interface Attempt extends Pick<Result, 'outcome' | 'winner' | 'decidedBy' | 'reason' | 'lasting' | 'assisted'> {
  fixture: Fixture;
  /** Below the series' folder. */
  record: string;
  /** By seat. Empty where no record of the battle opens. */
  fighters: Pick<FighterResult, 'name' | 'model' | 'end' | 'score' | 'baseline' | 'seconds' | 'usage'>[];
  /** What workers spent on it before they died, which is in no record. */
  wasted: Usage;
  /** Void, and not to be tried again. */
  isLost: boolean;
}

export function isJudged({ outcome }: Attempt): boolean {
  return outcome !== 'void' && outcome !== 'aborted';
}

/** The schedule, and all that has come of it so far. */
export class Ledger {
  readonly fixtures: Fixture[];
  readonly attempts: Attempt[] = [];
  /** Void and aborted attempts were paid for too. */
  spent: Usage = NO_USAGE;
  private readonly byFixture = new Map<string, Attempt[]>();

  constructor(readonly series: Series) {
    this.fixtures = schedule(series);
  }

  add(attempt: Attempt): void {
    this.attempts.push(attempt);
    this.byFixture.set(attempt.fixture.id, [...this.attemptsAt(attempt.fixture), attempt]);
    this.spent = [...attempt.fighters.map(({ usage }) => usage), attempt.wasted].reduce(addUsage, this.spent);
  }

  attemptsAt({ id }: Fixture): Attempt[] {
    return this.byFixture.get(id) ?? [];
  }

  resultOf(fixture: Fixture): Attempt | undefined {
    return this.attemptsAt(fixture).find(isJudged);
  }

  /** One for each battle that has been judged, in the order of the schedule. */
  get results(): Attempt[] {
    return this.fixtures.flatMap((fixture) => this.resultOf(fixture) ?? []);
  }

  get settled(): number {
    return this.fixtures.filter((fixture) => this.isSettled(fixture)).length;
  }

  /** A fault that stopped the series was not this battle's, and uses up none of its retries. */
  voidsAt(fixture: Fixture): number {
    return this.attemptsAt(fixture).filter(({ outcome, lasting }) => outcome === 'void' && !lasting).length;
  }

  /** Judged, or void for good. */
  isSettled(fixture: Fixture): boolean {
    const isFinal = (attempt: Attempt) => isJudged(attempt) || attempt.isLost;
    return this.attemptsAt(fixture).some(isFinal) || this.voidsAt(fixture) > this.series.retries;
  }
}
