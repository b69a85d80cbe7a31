import { IN_CONTAINER } from '../host/engine.ts';
import { causeOf } from '../input/error.ts';
import { cleanLines } from '../model/format.ts';
import { CHECKS, Optional } from './checks.ts';
import { EXIT } from './exit.ts';

/** Tries each thing that a battle needs. What only some battles need does not fail it. */
export default async function doctor(): Promise<void> {
  if (IN_CONTAINER) console.log('In the container:');
  for (const [name, check] of Object.entries(CHECKS)) {
    const [mark, text] = await check().then(
      (found) => ['✓', found],
      (error) => [error instanceof Optional ? '-' : '✗', causeOf(error)],
    );
    console.log(`${mark} ${name.padEnd(9)} ${cleanLines(text!).replaceAll('\n', `\n${' '.repeat(12)}`)}`);
    if (mark === '✗') process.exitCode = EXIT.void;
  }
}
