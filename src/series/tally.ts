import type { Attempt } from './ledger.ts';

export interface Tally {
  wins: number;
  /** With the battles in which nobody scored. */
  draws: number;
  losses: number;
}

/** A fighter's score in those of the results that it took part in. */
export function tally(results: Attempt[], name: string): Tally {
  const own = results.filter(({ fixture }) => fixture.seats.includes(name));
  const wins = own.filter(({ winner }) => winner === name).length;
  const draws = own.filter(({ winner }) => winner === null).length;
  return { wins, draws, losses: own.length - wins - draws };
}

/** Of the points that it could have had, with half a point for a draw. */
export function shareOf({ wins, draws, losses }: Tally): number {
  return (wins + draws / 2) / (wins + draws + losses || 1);
}

export function byStanding(a: Tally, b: Tally): number {
  return shareOf(b) - shareOf(a);
}
