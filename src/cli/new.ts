import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf, InputError } from '../input/error.ts';
import { PROMPTS } from '../input/paths.ts';
import { clean } from '../model/format.ts';

export default function create(folder: string): void {
  if (existsSync(folder)) throw new InputError(`${folder} already exists. Choose another name.`);
  try {
    cpSync(join(PROMPTS, 'templates/scenario'), folder, { recursive: true });
  } catch (error) {
    throw new InputError(`cannot make ${folder}: ${causeOf(error)}.`);
  }
  const path = clean(folder.includes('/') ? folder : `./${folder}`);
  console.log(
    `Made ${path}, a small scenario that works. Put your own task in its files, then prove it: ptybout check '${path}'`,
  );
}
