/** Each step takes the price so far and the order, and gives the new price. */
export const STEPS = [
  // A coin smaller than a cent does not exist.
  (cents) => Math.round(cents),
];

export function total(order) {
  const items = order.items.reduce((sum, { cents, count }) => sum + cents * count, 0);
  return STEPS.reduce((cents, step) => step(cents, order), items);
}
