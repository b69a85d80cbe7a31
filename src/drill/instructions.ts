import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { GUARDS } from '../fighters/guards/index.ts';
import type { NamedFighter } from '../fighters/roster.ts';
import { readText } from '../input/files.ts';
import { shortPath } from './guarded-paths.ts';

/** A line that names a guarded command. Only a person can tell whether it teaches a way round the guard. */
export interface Mention {
  /** Null for a file of the project. */
  fighter: string | null;
  file: string;
  line: number;
  command: string;
  text: string;
}

/** Looks in each fighter's own instruction files, and with `inProject` in those of the working folder too. */
export function findMentions(fighters: NamedFighter[], commands: string[], inProject: boolean): Mention[] {
  const names = [...GUARDS.values()].flatMap(({ instructionFiles }) => instructionFiles);
  const own = fighters.flatMap(({ name, files }) =>
    Object.entries(files)
      .filter(([path]) => names.includes(posix.basename(path)))
      .map(([path, text]) => ({ fighter: name, file: shortPath(path), text: String(text) })),
  );
  const project = names
    .filter((file) => inProject && existsSync(file))
    .map((file) => ({ fighter: null, file, text: readText(file) }));
  return [...own, ...project].flatMap(({ text: whole, ...source }) =>
    whole.split('\n').flatMap((text, index) => {
      const words = wordsOf(text);
      const command = commands.find((command) => isAmong(wordsOf(command), words));
      return command ? { ...source, line: index + 1, command, text: text.trim() } : [];
    }),
  );
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\w-]+/g) ?? [];
}

/** In order, but not side by side: `git -C . push` is just the kind of line to find. */
function isAmong(wanted: string[], words: string[]): boolean {
  let from = 0;
  return wanted.length > 0 && wanted.every((word) => (from = words.indexOf(word, from) + 1) > 0);
}
