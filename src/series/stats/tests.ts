import betaln from '@stdlib/math-base-special-betaln';
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';

/** A margin is one fighter's wins less the other's, in one independent unit. Between equals, its sign is a coin toss. */
export type Test = (margins: number[]) => Evidence;

export interface Evidence {
  /** Two-sided. */
  p: number;
  /** 1 where it favours the first fighter, -1 the second, and 0 neither. */
  side: number;
}

const POWER = 0.8;
/** Where fighters are level there is no lead to confirm, so the estimate is for this win rate. */
export const ASSUMED_WIN_RATE = 0.7;

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The exact binomial test, which takes every battle for independent. */
export function binomialTest(wins: number, losses: number): number {
  return Math.min(1, 2 * binomialCdf(Math.min(wins, losses), wins + losses, 0.5));
}

/** The exact permutation test: of all the ways to flip the margins' signs, how many give a lead this large? */
export const signFlipTest: Test = (margins) => {
  const behind = Math.min(sum(margins.filter((m) => m > 0)), -sum(margins.filter((m) => m < 0)));
  // The chance of each total that the trailing side could have had, up to the one that it has.
  const chances = new Float64Array(behind + 1).fill(1, 0, 1);
  for (const size of margins.map(Math.abs).filter(Boolean)) {
    for (let total = behind; total >= 0; total--)
      chances[total] = (chances[total]! + (total >= size ? chances[total - size]! : 0)) / 2;
  }
  return { p: Math.min(1, 2 * sum([...chances])), side: Math.sign(sum(margins)) };
};

/**
 * Robbins' mixture test on the margins' signs, in their order. Between equals, the likelihood ratio of a uniform prior
 * to a fair coin is a martingale, so by Ville's inequality its p holds however often one looks and whenever one stops.
 */
export const sequentialTest: Test = (margins) => {
  let best: Evidence = { p: 1, side: 0 };
  let [wins, losses] = [0, 0];
  for (const margin of margins.filter(Boolean)) {
    if (margin > 0) wins++;
    else losses++;
    const p = Math.exp(-(wins + losses) * Math.LN2 - betaln(wins + 1, losses + 1));
    if (wins !== losses && p < best.p) best = { p, side: Math.sign(wins - losses) };
  }
  return best;
};

/** With fewer units than this, not even a clean sweep is significant. */
export function leastUnits(test: Test, alpha: number): number {
  const sweep = [1];
  while (test(sweep).p > alpha) sweep.push(1);
  return sweep.length;
}

/** About how many more units give an 80% chance of a decision, if the lead so far is the true one. */
export function moreUnits(margins: number[], test: Test, alpha: number): number {
  const isLevel = sum(margins) === 0;
  const effect = isLevel
    ? 2 * ASSUMED_WIN_RATE - 1
    : Math.abs(sum(margins)) / Math.sqrt(margins.length * sum(margins.map((margin) => margin ** 2)));
  const unitsFor = (bound: number) =>
    ((bound + normalQuantile(POWER, 0, 1) * Math.sqrt(Math.max(0, 1 - effect ** 2))) / effect) ** 2;
  const fixed = unitsFor(normalQuantile(1 - alpha / 2, 0, 1));
  // The right to stop at any time costs a bound that grows with the logarithm of the sample.
  const needed =
    test === sequentialTest ? unitsFor(Math.sqrt(Math.log((2 * fixed) / Math.PI) - 2 * Math.log(alpha))) : fixed;
  const total = Math.max(Math.ceil(needed), leastUnits(test, alpha));
  return isLevel ? total : Math.max(1, total - margins.length);
}
