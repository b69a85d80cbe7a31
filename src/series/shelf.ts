import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf, InputError } from '../input/error.ts';
import { readJson } from '../input/files.ts';
import { type Usage, usageSchema } from '../model/result.ts';
import { NO_USAGE, tokensOf } from '../model/state.ts';
import { readResult } from '../record/reader.ts';
import { type Attempt, isJudged, Ledger } from './ledger.ts';
import type { Fixture } from './schedule.ts';
import type { Series } from './series.ts';

const BATTLES = 'battles';
const ASIDE = 'aside';
const LOST = 'lost.txt';
const WASTED = 'wasted.json';

/**
 * The records of a series. A battle is played in `battles/ID`, and counts from the instant that its verdict is there.
 * Any other attempt moves to `aside/ID.N`. Each step is one rename, and there is no index that a crash could leave behind.
 */
export class Shelf {
  readonly ledger: Ledger;

  private constructor(
    readonly folder: string,
    series: Series,
  ) {
    this.ledger = new Ledger(series);
  }

  /** Changes nothing, so the series may be running. */
  static read(folder: string, series: Series): Ledger {
    const shelf = new Shelf(folder, series);
    shelf.load((fixture) => {
      const record = join(BATTLES, fixture.id);
      if (existsSync(join(folder, record, 'result.json'))) shelf.ledger.add(shelf.readAttempt(fixture, record));
    });
    return shelf.ledger;
  }

  /** For the process that holds the series' lock. What a crash cut short is set aside. */
  static open(folder: string, series: Series): Shelf {
    for (const part of [BATTLES, ASIDE]) mkdirSync(join(folder, part), { recursive: true });
    const shelf = new Shelf(folder, series);
    shelf.load((fixture) => shelf.file(fixture));
    return shelf;
  }

  folderFor({ id }: Fixture): string {
    return join(this.folder, BATTLES, id);
  }

  /** Enters in the ledger whatever record is in this battle's folder. */
  file(fixture: Fixture): Attempt | undefined {
    if (!existsSync(this.folderFor(fixture))) return undefined;
    const attempt = this.readAttempt(fixture, join(BATTLES, fixture.id));
    if (!isJudged(attempt)) {
      let number = this.ledger.attemptsAt(fixture).length;
      do attempt.record = join(ASIDE, `${fixture.id}.${++number}`);
      while (existsSync(join(this.folder, attempt.record)));
      renameSync(this.folderFor(fixture), join(this.folder, attempt.record));
    }
    this.ledger.add(attempt);
    return attempt;
  }

  private load(takeCurrent: (fixture: Fixture) => void): void {
    const fixtures = new Map(this.ledger.fixtures.map((fixture) => [fixture.id, fixture]));
    const aside = join(this.folder, ASIDE);
    for (const name of existsSync(aside) ? readdirSync(aside).sort() : []) {
      const fixture = fixtures.get(name.replace(/\.\d+$/, ''));
      if (fixture) this.ledger.add(this.readAttempt(fixture, join(ASIDE, name)));
    }
    fixtures.forEach(takeCurrent);
  }

  private readAttempt(fixture: Fixture, record: string): Attempt {
    const folder = join(this.folder, record);
    const wasted = existsSync(join(folder, WASTED)) ? readJson(join(folder, WASTED), usageSchema) : NO_USAGE;
    const blank = {
      fixture,
      record,
      wasted,
      winner: null,
      decidedBy: null,
      assisted: false,
      fighters: [],
      isLost: false,
    };
    if (existsSync(join(folder, LOST)))
      return { ...blank, outcome: 'void', reason: readFileSync(join(folder, LOST), 'utf8'), isLost: true };
    try {
      const { outcome, winner, decidedBy, reason, lasting, assisted, fighters } = readResult(folder);
      const kept = fighters.map(({ name, model, end, score, baseline, seconds, usage }) => {
        return { name, model, end, score, baseline, seconds, usage };
      });
      const attempt = { ...blank, outcome, winner, decidedBy, reason, lasting, assisted, fighters: kept };
      // The events have the verdict a moment before the rest of the record is whole.
      if (existsSync(join(folder, 'result.json')) || !isJudged(attempt)) return attempt;
      return { ...blank, fighters: kept, outcome: 'aborted', reason: 'ptybout ended before the record was whole' };
    } catch (error) {
      if (existsSync(join(folder, 'result.json')))
        throw new InputError(`${causeOf(error)} Delete ${folder}, and the series will play that battle again.`);
      return { ...blank, outcome: 'aborted', reason: 'ptybout ended before the battle began' };
    }
  }
}

/** Stands in for the record of a battle that left none, and is not to be tried again. */
export function markLost(folder: string, reason: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, LOST), reason);
}

/** Keeps, beside a battle's record, what workers spent on it before they died. */
export function markWasted(folder: string, usage: Usage): void {
  if (tokensOf(usage) === 0) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, WASTED), JSON.stringify(usage));
}
