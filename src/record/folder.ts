import { mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { causeOf, InputError } from '../input/error.ts';

/** A record gets a folder of its own, so nothing is ever overwritten. */
export function assertVacant(folder: string): void {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
    throw unusable(folder, error);
  }
  if (names.length === 0) return;
  const problem = names.includes('battle.json') ? 'already holds a record' : 'is not empty';
  throw new InputError(`${folder} ${problem}. Give --out a new or empty folder.`);
}

/** The folder must exist before any arena does, or no arena could cover it. Returns the function that takes it back. */
export function reserveFolder(folder: string): () => void {
  try {
    const outermost = mkdirSync(folder, { recursive: true, mode: 0o700 });
    return () => {
      for (
        let made = folder;
        outermost && made.startsWith(outermost) && readdirSync(made).length === 0;
        made = dirname(made)
      )
        rmdirSync(made);
    };
  } catch (error) {
    throw unusable(folder, error);
  }
}

export function unusable(folder: string, error: unknown): InputError {
  return new InputError(`cannot write a record in ${folder}: ${causeOf(error)}. Choose another folder with --out.`);
}
