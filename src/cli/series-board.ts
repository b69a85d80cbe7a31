import { once } from 'node:events';
import { join } from 'node:path';
import type { BoardRow, BoardState } from '../../components/Board.tsx';
import type { LiveBattle } from '../battle/battle.ts';
import type { Place } from '../display/board.ts';
import { InputError } from '../input/error.ts';
import { headline } from '../model/scoreboard.ts';
import { openRecording } from '../replay/recording.ts';
import { comparePairs } from '../series/compare.ts';
import { type Attempt, isJudged, type Ledger } from '../series/ledger.ts';
import type { Ending, LiveSeries, Running } from '../series/live.ts';
import { finding, percent } from '../series/report/words.ts';
import { isScripted } from '../series/series.ts';
import { byStanding, shareOf, tally } from '../series/tally.ts';
import { play } from './replay.ts';

const ENDINGS: Record<Ending['is'], string> = {
  finished: 'finished',
  decided: 'decided',
  budget: 'the budget is spent',
  interrupted: 'interrupted',
  fault: 'stopped by a fault',
};

/** Runs the series under its board, which stays until the user quits. */
export async function runOnBoard(live: LiveSeries, interrupt: AbortController): Promise<Ending> {
  const { showBoard } = await import('../display/board.ts');
  let findings: string[] = [];
  const ended = live.run().then((ending) => {
    findings = ending.is === 'fault' ? [ending.cause] : comparePairs(live.ledger).map(finding);
    return ending;
  });

  let past = pastOf(live.ledger);
  let counted = live.ledger.attempts.length;
  const read = (): BoardState => {
    const { ledger, running, ending, spent, pace } = live;
    if (counted < ledger.attempts.length) [past, counted] = [pastOf(ledger), ledger.attempts.length];
    return {
      ...past,
      phase: ending ? ENDINGS[ending.is] : `${running.size} under way`,
      isOver: findings.length > 0,
      secondsLeft: ending ? undefined : live.secondsLeft,
      spent,
      budget: pace.budget,
      findings,
      rows: [...[...running].map(runningRow), ...past.rows],
    };
  };

  const place: Place = {};
  const controls = { quit: () => interrupt.abort(), until: interrupt.signal };
  for (let key; (key = await showBoard(read, place, controls));) {
    await open(live, key, interrupt.signal).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      place.notice = error.message;
    });
  }
  return ended;
}

/** Until the user leaves it, or the series is interrupted. */
async function open(live: LiveSeries, key: string, interrupted: AbortSignal): Promise<void> {
  const { ledger, running, shelf } = live;
  const battle = [...running].find((one) => runningKey(one) === key)?.battle;
  const attempt = ledger.attempts.find((one) => attemptKey(ledger, one) === key);
  const back = new AbortController();
  const leave = () => back.abort();
  interrupted.addEventListener('abort', leave, { signal: back.signal });
  try {
    if (battle) await watch(battle, back);
    else if (attempt) await play(openRecording([join(shelf.folder, attempt.record)]), {}, back);
    else throw new InputError('That battle is not running on this machine. Once it is over, it can be replayed.');
  } finally {
    leave();
  }
}

async function watch(battle: LiveBattle, back: AbortController): Promise<void> {
  const { Display } = await import('../display/display.ts');
  const display = new Display(battle, () => back.abort());
  if (!back.signal.aborted) await once(back.signal, 'abort');
  await display.close();
}

/** The part of the board that changes only when an attempt ends. */
function pastOf(ledger: Ledger) {
  const { series, fixtures, results, attempts } = ledger;
  const standings = series.fighters
    .map(({ name }) => ({ name, ...tally(results, name) }))
    .sort(byStanding)
    .map((row) => [row.name, ...[row.wins, row.draws, row.losses].map(String), percent(shareOf(row))]);
  return {
    scripted: isScripted(series),
    planned: fixtures.length,
    judged: results.length,
    void: ledger.settled - results.length,
    standings: [['fighter', 'wins', 'draws', 'losses', 'points'], ...standings],
    rows: attempts.map((attempt) => attemptRow(ledger, attempt)).reverse(),
  };
}

function runningRow(running: Running): BoardRow {
  const { scenario, seats } = running.fixture;
  const glance = running.glance?.();
  return {
    key: runningKey(running),
    scenario,
    fighters: seats.map((name, seat) => ({ name, status: glance?.statuses[seat] })),
    phase: glance ? { is: 'running', seconds: glance.seconds } : { is: running.isQueued ? 'queued' : 'starting' },
    worker: glance?.worker,
  };
}

function attemptRow(ledger: Ledger, attempt: Attempt): BoardRow {
  const { scenario, seats } = attempt.fixture;
  return {
    key: attemptKey(ledger, attempt),
    scenario,
    fighters: seats.map((name) => ({ name })),
    phase: isJudged(attempt)
      ? { is: 'judged', verdict: headline(attempt) }
      : { is: 'aside', verdict: `${headline(attempt)}: ${attempt.reason}` },
  };
}

function runningKey({ fixture, attempt }: Pick<Running, 'fixture' | 'attempt'>): string {
  return `${fixture.id}.${attempt}`;
}

function attemptKey(ledger: Ledger, attempt: Attempt): string {
  const { fixture } = attempt;
  return runningKey({ fixture, attempt: ledger.attemptsAt(fixture).indexOf(attempt) + 1 });
}
