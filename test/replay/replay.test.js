import { existsSync, readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PUBLIC_DATA } from '../support/public.js';
import { programs, User } from '../support/user.js';
import { Window } from '../support/window.js';

const lines = (...items) => items.map((item) => `${JSON.stringify(item)}\n`).join('');

describe.concurrent('replay', () => {
  test('pauses, seeks both ways, steps, goes to marks, speeds up and loops, and lets no query out', async () => {
    const user = new User();
    const a = "stty -echo; printf 'a\\033[c\\033[6nb\\n'; sleep 2; touch x; echo second; sleep 5; echo third";
    const { folder } = await user.battle([...programs({ a, b: 'sleep 1' }), '--verify', 'test -f x']);
    const window = new Window(user, ['replay', folder, '--paused', '--at', '1.9']);
    const shows = (pattern, ...absent) =>
      window.shows(pattern).then(() => absent.forEach((text) => expect(window.text).not.toContain(text)));
    await shows(/┃ab [^]*‖ 0:01 .*•.*★/, '┃second');
    window.type('\x1b[C');
    await shows(/┃second[^]*✓ touch x[^]*‖ 0:06/, '┃third');
    window.type('\x1b[F');
    await shows(/┃third[^]*a wins on score/);
    window.type('\x1b[H');
    await shows(/○ starting/, '┃ab');
    window.type(']]]]');
    await shows(/… touch x/, '┃second');
    window.type('....');
    await shows(/┃second/);
    window.type('++il ');
    await shows(/a wins on score[^]*4× · skip idle · loop/);
    await shows(/▶ 0:0[0-2]/);
    expect(await window.quit()).toBe(0);
    expect(window.raw).not.toMatch(/\x1b\[(c|6n)/);
  });

  test('plays the demo that ships, with no sandbox, agent or PTY module', async () => {
    const user = new User({ env: { PATH: '/usr/bin', XDG_CACHE_HOME: '/nowhere' } });
    const trap = user.folder({
      'trap.cjs':
        "for (const name of ['dlopen']) process[name] = () => process.exit(9); require('child_process').spawn = () => process.exit(9);",
    });
    const window = new Window(user, ['replay', 'demo', '--speed', '8'], {
      cols: 140,
      rows: 42,
      env: { NODE_OPTIONS: `--require "${trap}/trap.cjs"` },
    });
    await window.shows(/scripted[^]*npm test/);
    await window.shows(/wins on score[^]*not a comparison of models/);
    expect(await window.quit()).toBe(0);
  });

  test('plays casts of all three versions side by side, and says that one is cut off', async () => {
    const user = new User();
    const folder = user.folder({
      'one.cast': { version: 1, width: 20, height: 3, stdout: [[0.1, 'first']] },
      'two.cast': `\ufeff${lines({ version: 2, width: 20, height: 3 }, [0.2, 'o', 'second']).replaceAll('\n', '\r\n')}[0.3, "o", "lo`,
      'three.CAST': `${lines({ version: 3, term: { cols: 20, rows: 3 } })}# comment\n${lines([0.2, 'o', 'thi'], [0.2, 'o', 'rd'])}`,
    });
    const window = new Window(
      user,
      ['replay', ...['one.cast', 'two.cast', 'three.CAST'].map((name) => join(folder, name))],
      { cols: 200, rows: 20 },
    );
    await window.shows(/first.*second.*third[^]*cut off/);
    await window.quit();
    expect(window.text).toContain('two.cast is cut off');
  });

  test.each([
    [`${lines({ version: 2, width: 9, height: 3 }, [0, 'o', 'a'])}[oops\n${lines([1, 'o', 'b'])}`, /x\.cast:3: /],
    [lines({ version: 4 }), /Upgrade ptybout/],
    ['plain text', /x\.cast:1: this is not an asciicast/],
  ])('refuses a broken cast clearly (%#)', async (text, message) => {
    const user = new User();
    expect(await user.ptybout(['replay', `${user.folder({ 'x.cast': text })}/x.cast`])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(message),
    });
  });

  test('plays a record up to where it is cut off, and says so', async () => {
    const user = new User();
    const { folder } = await user.battle(programs({ a: '/bin/echo kept' }));
    truncateSync(join(folder, 'events.jsonl'), statSync(join(folder, 'events.jsonl')).size - 20);
    expect(await user.ptybout(['replay', folder])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('echo kept'),
      stderr: expect.stringContaining('cut off'),
    });
  });
});

const casts = ['casts', 'agents/claude', 'agents/codex'].map((part) => join(PUBLIC_DATA, part));

test.skipIf(!existsSync(PUBLIC_DATA)).concurrent.each(casts)(
  'every public cast in %s opens and plays',
  async (folder) => {
    const files = readdirSync(folder)
      .filter((name) => name.endsWith('.cast'))
      .map((name) => join(folder, name));
    expect(files.length).toBeGreaterThan(0);
    while (files.length > 0) {
      const window = new Window(new User(), ['replay', ...files.splice(0, 6), '--speed', '64', '--skip-idle'], {
        cols: 160,
        rows: 40,
      });
      await window.shows(/^ ■ /m);
      expect(await window.quit()).toBe(0);
    }
  },
);
