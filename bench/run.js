// npm run bench [-- NAME...]: runs the benchmarks in this folder, and prints each figure beside its target.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import setup from '../test/support/global.js';

const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.bench\.js$/.exec(file)?.[1] ?? []);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
const cleanUp = await setup();
try {
  for (const name of chosen) {
    const { default: measure } = await import(`./${name}.bench.js`);
    console.log(`\n${name}`);
    await measure((what, figure, target = '') => console.log(`  ${what.padEnd(62)} ${figure.padEnd(28)} ${target}`));
  }
} finally {
  cleanUp();
}
