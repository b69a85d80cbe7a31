import { grade } from '/opt/ptybout/grade.mjs';

const order = (cents, count = 1) => ({ items: [{ cents, count }] });

await grade(new URL('driver.mjs', import.meta.url), {
  'adds shipping': [[order(1000), 1495]],
  'adds it once': [[order(1000, 3), 3495]],
  'adds it to a single cent': [[order(1), 496]],
  'adds it just below the limit': [[order(4999), 5494]],
  'is free from the limit on': [[order(2500, 2), 5000]],
  'is free for an order that costs nothing': [[order(0), 0]],
});
