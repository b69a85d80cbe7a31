import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { programs, User } from '../support/user.js';
import { PUBLIC_DATA } from '../support/public.js';

const folder = join(PUBLIC_DATA, 'terminal');
const list = (part) => (existsSync(folder) ? readdirSync(join(folder, part)) : []);
const trimmed = (text) => text.replace(/ +$/gm, '').trimEnd();

describe.skipIf(!existsSync(folder)).concurrent('public terminal test files', () => {
  const names = list('xterm.js').flatMap((file) => /^(.*)\.in$/.exec(file)?.[1] ?? []);
  const batches = Array.from({ length: Math.ceil(names.length / 4) }, (_, index) => [
    names.slice(index * 4, index * 4 + 4),
  ]);

  test('are there', () => expect(names.length).toBeGreaterThan(0));

  test.each(batches)("xterm.js's %j", async (batch) => {
    const fighters = programs(Object.fromEntries(batch.map((name) => [name, `stty -echo; cat /data/${name}.in`])));
    const battle = await new User().battle([...fighters, '--size', '80x25', '--mount', `${folder}/xterm.js:/data`]);
    for (const name of batch) {
      expect(trimmed(await battle.screen(name)), name).toBe(
        trimmed(readFileSync(`${folder}/xterm.js/${name}.text`, 'utf8')),
      );
    }
  });

  test.each(list('alacritty').filter((name) => !name.startsWith('LICENSE')))("Alacritty's %s", async (name) => {
    const read = (file) => readFileSync(join(folder, 'alacritty', name, file), 'utf8');
    const { columns, screen_lines: rows } = JSON.parse(read('size.json'));
    const fighter = programs({ a: 'stty raw -echo; cat /data/alacritty.recording' });
    const battle = await new User().battle([
      ...fighter,
      '--size',
      `${columns}x${rows}`,
      '--mount',
      `${folder}/alacritty/${name}:/data`,
    ]);
    expect(trimmed(await battle.screen('a'))).toBe(trimmed(read('screen.txt')));
  });
});
