import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../input/error.ts';
import { RECORDINGS, stateFolder } from '../input/paths.ts';

/** Such as `20270102-131500-9f3a`, in UTC. */
export function newId(started: Date): string {
  const time = started.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${time}-${randomBytes(2).toString('hex')}`;
}

export function defaultFolder(id: string): string {
  return join(stateFolder(), id);
}

/** Lets `ls` and `last` find a record that was written elsewhere. */
export function remember(id: string, folder: string): void {
  if (folder === defaultFolder(id)) return;
  try {
    mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
    symlinkSync(folder, defaultFolder(id));
  } catch {
    // --out may have been given because the state folder cannot be written. The record itself is safe.
  }
}

/** Oldest first. */
export function listRecords(): { id: string; folder: string }[] {
  const ids = existsSync(stateFolder()) ? readdirSync(stateFolder()).sort() : [];
  const records = ids
    .filter((id) => isRecord(defaultFolder(id)))
    .map((id) => ({ id, folder: realpathSync(defaultFolder(id)) }));
  // A folder that was emptied and used again holds only its latest battle.
  const latest = new Map(records.map((record) => [record.folder, { ...record, made: madeAt(record.folder) }]));
  return [...latest.values()].sort((a, b) => a.id.slice(0, 15).localeCompare(b.id.slice(0, 15)) || a.made - b.made);
}

/** `name` is a folder, an id from `ls`, `last`, or `demo` for the one that ships. */
export function findRecord(name: string): string {
  const folder =
    [resolve(name), defaultFolder(name), join(RECORDINGS, name)].find(isRecord) ??
    (name === 'last' ? listRecords().at(-1)?.folder : undefined);
  if (folder) return realpathSync(folder);
  if (name === 'last') throw new InputError('there is no record yet. Run `ptybout demo` to make one.');
  throw new InputError(
    `"${name}" is not a record. Give a folder with a battle.json, an id from \`ptybout ls\`, or "last".`,
  );
}

function isRecord(folder: string): boolean {
  return existsSync(join(folder, 'battle.json'));
}

function madeAt(folder: string): number {
  return statSync(join(folder, 'battle.json')).mtimeMs;
}
