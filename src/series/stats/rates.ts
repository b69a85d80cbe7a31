import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { sum } from './tests.ts';

/** Each side of a 95% interval leaves out this much. */
export const TAIL = 0.025;

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Cluster {
  passed: number;
  of: number;
}

/** Korn and Graubard's interval: Clopper and Pearson's, on as many independent trials as the clusters are worth. */
export function passRate(all: Cluster[]): Estimate | null {
  const clusters = all.filter(({ of }) => of > 0);
  if (clusters.length === 0) return null;
  const trials = sum(clusters.map(({ of }) => of));
  const value = sum(clusters.map(({ passed }) => passed)) / trials;
  const size = clusters.length === 1 ? trials : effectiveSize(clusters, trials, value);
  const [passed, failed] = [size * value, size * (1 - value)];
  return {
    value,
    low: passed === 0 ? 0 : betaQuantile(TAIL, passed, failed + 1),
    high: failed === 0 ? 1 : betaQuantile(1 - TAIL, passed + 1, failed),
  };
}

/** A cluster is worth at least one trial, and at most all of its own. */
function effectiveSize(clusters: Cluster[], trials: number, rate: number): number {
  const count = clusters.length;
  // All passes or all failures say nothing of how alike repeats are, so they are taken for wholly alike.
  if (rate === 0 || rate === 1) return count;
  const squares = sum(clusters.map(({ passed, of }) => (passed - rate * of) ** 2));
  const variance = ((count / (count - 1)) * squares) / trials ** 2;
  const fewness = (tQuantile(TAIL, trials - 1) / tQuantile(TAIL, count - 1)) ** 2;
  return Math.max(count, Math.min(trials, (rate * (1 - rate)) / variance) * fewness);
}
