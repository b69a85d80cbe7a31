import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { causeOf, InputError } from './error.ts';

/** Of the names and contents below a path, whatever their times and owners. A link counts by where it points. */
export function hashFolder(root: string): string {
  const hash = createHash('sha256');
  const add = (path: string) => {
    // Below a file, lstat throws whatever it is told.
    const canExist = path !== '' || existsSync(`${dirname(root)}/`);
    const stats = canExist ? lstatSync(root + path, { throwIfNoEntry: false }) : undefined;
    hash.update(`\0${path}\0`);
    if (stats?.isDirectory()) for (const name of readdirSync(root + path).sort()) add(`${path}/${name}`);
    else if (stats?.isFile()) hash.update(readFileSync(root + path));
    else if (stats?.isSymbolicLink()) hash.update(readlinkSync(root + path));
  };
  try {
    add('');
  } catch (error) {
    throw new InputError(`cannot read ${(error as NodeJS.ErrnoException).path ?? root}: ${causeOf(error)}.`);
  }
  return hash.digest('hex');
}
