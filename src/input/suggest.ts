import { closest, distance } from 'fastest-levenshtein';

/** Names the nearest valid word where there is a near one, and all of them. */
export function suggest(word: string, valid: readonly string[]): string {
  const nearest = closest(word.toLowerCase(), valid);
  const isNear = distance(word.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, word.length / 2);
  return `${isNear ? `Did you mean "${nearest}"? ` : ''}Choose from: ${valid.join(', ')}.`;
}
