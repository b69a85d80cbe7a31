import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { quantile } from 'd3-array';
import { randomInt, randomLcg } from 'd3-random';
import { levenbergMarquardt } from 'ml-levenberg-marquardt';
import { inverse, Matrix } from 'ml-matrix';
import { type Estimate, TAIL } from './rates.ts';
import { sum } from './tests.ts';

/** Two fighters by number, and the first one's points: 1 for a win, ½ for a draw. */
export interface Game {
  first: number;
  second: number;
  points: number;
}

/** Keeps the rating of an unbeaten fighter finite, and centres the ratings. */
const PENALTY = 0.01;
const ELO = { centre: 1500, scale: 400 / Math.LN10 };
const SOLVER = { damping: 1e-6, gradientDifference: 1e-5, centralDifference: true, errorTolerance: 1e-14 };
const RESAMPLES = 1000;
/** The same results always give the same report. */
const SEED = 0.7501;

/** Bradley-Terry strengths on the Elo scale, by penalised maximum likelihood. */
export function fitRatings(fighters: number, games: Game[]): number[] {
  const zeros = () => new Array<number>(fighters).fill(0);
  const won = zeros().map(zeros);
  for (const { first, second, points } of games) {
    won[first]![second]! += points;
    won[second]![first]! += 1 - points;
  }
  // The likelihood is concave, so its maximum is where each fighter's slope is 0: its points are as many as expected.
  const slopes = (strengths: number[]) => (fighter: number) => {
    const own = strengths[fighter]!;
    const surprises = won[fighter]!.map(
      (points, rival) => points - (points + won[rival]![fighter]!) / (1 + Math.exp(strengths[rival]! - own)),
    );
    return sum(surprises) - 2 * PENALTY * own;
  };
  const fit = levenbergMarquardt({ x: [...won.keys()], y: zeros() }, slopes, { ...SOLVER, initialValues: zeros() });
  return fit.parameterValues.map((strength) => ELO.centre + ELO.scale * strength);
}

/**
 * `scenarios` holds each scenario's rounds. Where they are few or all alike, so are their resamples. So no interval is
 * narrower than Wald's, which takes every battle for independent.
 */
export function ratings(fighters: number, scenarios: Game[][][]): Estimate[] {
  const estimates = bootstrap(fighters, scenarios);
  const elo = estimates.map(({ value }) => value);
  const errors = standardErrors(elo, scenarios.flat(2));
  return estimates.map(({ value, low, high }, fighter) => {
    const reach = normalQuantile(1 - TAIL, 0, errors[fighter]!);
    return { value, low: Math.min(low, value - reach), high: Math.max(high, value + reach) };
  });
}

/** From the inverse of the likelihood's curvature. */
function standardErrors(elo: number[], games: Game[]): number[] {
  const curvature = Matrix.eye(elo.length).mul(2 * PENALTY);
  const add = (row: number, column: number, part: number) =>
    curvature.set(row, column, curvature.get(row, column) + part);
  for (const { first, second } of games) {
    const variance = 1 / (2 + 2 * Math.cosh((elo[first]! - elo[second]!) / ELO.scale));
    add(first, first, variance);
    add(second, second, variance);
    add(first, second, -variance);
    add(second, first, -variance);
  }
  // Only the penalty holds the ratings' mean, which is 1500 by definition and so has no error.
  const ofMean = 1 / (2 * PENALTY * elo.length);
  const variances = inverse(curvature).diag();
  return variances.map((variance) => ELO.scale * Math.sqrt(variance - ofMean));
}

/** Draws scenarios, and then whole rounds within each. */
export function bootstrap(fighters: number, scenarios: Game[][][]): Estimate[] {
  const random = randomInt.source(randomLcg(SEED));
  const resample = <T>(items: T[]) => {
    const pick = random(items.length);
    return items.map(() => items[pick()]!);
  };
  const fits = Array.from({ length: RESAMPLES }, () =>
    fitRatings(fighters, resample(scenarios).flatMap(resample).flat()),
  );
  return fitRatings(fighters, scenarios.flat(2)).map((value, fighter) => {
    const at = (fraction: number) => quantile(fits, fraction, (fit) => fit[fighter])!;
    return { value, low: at(TAIL), high: at(1 - TAIL) };
  });
}
