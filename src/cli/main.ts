#!/usr/bin/env node
import { CommanderError } from 'commander';
import { InputError } from '../input/error.ts';
import { cleanLines } from '../model/format.ts';
import { EXIT } from './exit.ts';
import { program } from './program.ts';

// A reader that has seen enough, such as `head`, is no reason to lose a battle.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  } else if (error instanceof InputError) {
    console.error(`ptybout: ${cleanLines(error.message)}`);
    process.exitCode = EXIT.badInput;
  } else if (error instanceof Error && error.name === 'AbortError') {
    process.exitCode = EXIT.interrupted;
  } else {
    throw error;
  }
}
