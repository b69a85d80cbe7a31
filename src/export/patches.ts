import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cleanLines } from '../model/format.ts';
import { type BattleRecord, readBytes } from '../record/reader.ts';

/** Each fighter's patch as text to read: with no binary data, and cut at `length`. Empty ones are left out. */
export function patchesOf({ folder, battle }: BattleRecord, length: number): { name: string; patch: string }[] {
  return battle.fighters.flatMap(({ name }) => {
    const file = join(folder, `${name}.patch`);
    const whole = existsSync(file)
      ? readBytes(file)
          .toString()
          .replace(/^(GIT binary patch)\n[^]*?(?=^diff --git|(?![^]))/gm, '$1\n')
      : '';
    const patch =
      whole.length > length ? `${whole.slice(0, length)}\n[cut here: ${name}.patch in the record has the rest]` : whole;
    return whole ? { name, patch: cleanLines(patch.replaceAll('\t', '    ')).trimEnd() } : [];
  });
}
