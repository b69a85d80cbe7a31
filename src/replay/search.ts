/** How many of these, which are in time order, are at or before `t`. */
export function countUpTo(items: readonly { t: number }[], t: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle]!.t <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}
