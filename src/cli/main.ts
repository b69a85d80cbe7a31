#!/usr/bin/env node
import { CommanderError } from 'commander';
import { InputError } from '../input/error.ts';
import { cleanLines } from '../model/format.ts';
import { EXIT } from './exit.ts';
import { program, WantsContainer } from './program.ts';

// A reader that has seen enough, such as `head`, is no reason to lose a battle.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

await program.parseAsync().catch(tryContainer).catch(report);

/** Nothing has been started when either of these is thrown, so the same command can begin again in the container. */
async function tryContainer(error: Error): Promise<void> {
  const isAsked = error instanceof WantsContainer;
  const engine = error.name === 'SandboxError' ? await (await import('../host/engine.ts')).findEngine() : undefined;
  if (!isAsked && !engine) throw error;
  if (engine)
    console.error(
      `ptybout: running in a ${engine.command} container, because of this: ${cleanLines(error.message).split('\n')[0]}`,
    );
  await (await import('./container.ts')).rerunInContainer(process.argv.slice(2), engine);
}

function report(error: Error): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  } else if (error instanceof InputError) {
    console.error(`ptybout: ${cleanLines(error.message)}`);
    process.exitCode = EXIT.badInput;
  } else if (error.name === 'AbortError') {
    process.exitCode = EXIT.interrupted;
  } else {
    throw error;
  }
}
