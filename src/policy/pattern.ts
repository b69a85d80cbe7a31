import { posix } from 'node:path';
import { HOME } from '../model/arena.ts';

/** A rule's command: words, each with `*` for any text and `|` between alternatives. */
export interface CommandPattern {
  source: string;
  program: RegExp;
  words: RegExp[];
}

export function parsePattern(source: string): CommandPattern {
  const [program, ...words] = source.split(/\s+/).map((word) => {
    const choices = word
      .split('|')
      .map((choice) =>
        choice.replace(/^~(?=\/|$)/, HOME).replace(/\\\*|[^\w]/g, (sign) => (sign === '*' ? '.*' : `\\${sign.at(-1)}`)),
      );
    return new RegExp(`^(?:${choices.join('|')})$`, 's');
  });
  return { source, program: program!, words };
}

/** For a rule that allows: the command must begin with exactly these words. */
export function begins({ program, words }: CommandPattern, [name = '', ...args]: string[]): boolean {
  return program.test(name) && words.every((word, index) => index < args.length && word.test(args[index]!));
}

/** For a rule that forbids: the words may be anywhere among the arguments, and `-rf` also counts as `-r` and `-f`. */
export function mentions({ program, words }: CommandPattern, [name = '', ...args]: string[]): boolean {
  const forms = args.flatMap((arg) => [
    arg,
    arg.replace(/(?<=.)\/$/, ''),
    ...(/^-[a-z]{2,}$/i.test(arg) ? [...arg.slice(1)].map((letter) => `-${letter}`) : []),
  ]);
  const isProgram = program.test(name) || program.test(posix.basename(name));
  return isProgram && words.every((word) => forms.some((form) => word.test(form)));
}
