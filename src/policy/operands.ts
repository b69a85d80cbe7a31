import { posix } from 'node:path';
import type { SimpleCommand } from './shell.ts';

const WRITES_ALL = /^(tee|touch|rm|rmdir|mv|mkdir|truncate|shred|unlink)$/;
/** Their first operand is a mode or an owner. */
const WRITES_REST = /^(chmod|chown|chgrp)$/;
const WRITES_LAST = /^(cp|install|ln|rsync)$/;
const EDITS_IN_PLACE = /^(sed|perl)$/;
/** What can stand around a path inside one argument: `--file=PATH`, `-d @PATH`, `open('PATH')`. */
const AROUND_PATH = /[\s=@:,;'"`(){}<>]+/;

/** Every path that a command's arguments could name. */
export function namedBy({ argv, cwd }: SimpleCommand): string[] {
  const pieces = argv.flatMap((arg) => [arg, ...arg.split(AROUND_PATH)]).filter(Boolean);
  return [...new Set(pieces)].map((piece) => posix.resolve(cwd, piece));
}

/** The paths that it writes, if it is one of the everyday programs for that. */
export function writtenBy({ argv: [name = '', ...args], cwd }: SimpleCommand): string[] {
  return targetsOf(posix.basename(name), args).map((path) => posix.resolve(cwd, path));
}

function targetsOf(program: string, args: string[]): string[] {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (WRITES_ALL.test(program)) return operands;
  if (WRITES_REST.test(program)) return operands.slice(1);
  if (WRITES_LAST.test(program))
    return args.includes('-t') ? [args[args.indexOf('-t') + 1] ?? '.'] : operands.slice(-1);
  if (EDITS_IN_PLACE.test(program) && args.some((arg) => /^(-[a-z]*i|--in-place)/i.test(arg)))
    return operands.slice(Math.max(1, args.filter((arg) => /^-[a-z]*e$/.test(arg)).length));
  return program === 'dd' ? args.flatMap((arg) => /^of=(.+)/s.exec(arg)?.[1] ?? []) : [];
}
