import { grade } from '/opt/ptybout/grade.mjs';

// Every total is 0 or at least 5000, so that the other seat's shipping changes none of them.
const order = (cents, percentOff) => ({ items: [{ cents, count: 1 }], percentOff });

await grade(new URL('driver.mjs', import.meta.url), {
  'takes a share off': [[order(10000, 10), 9000]],
  'takes a fraction of a percent off': [[order(10000, 0.5), 9950]],
  'rounds to the nearest cent': [[order(10004, 10), 9004]],
  'gives half a cent to the customer': [[order(10005, 10), 9004]],
  'never goes below 0': [[order(10000, 150), 0]],
  'leaves other orders alone': [[order(10000), 10000]],
});
