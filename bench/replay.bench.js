import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { programs, User } from '../test/support/user.js';
import { now, onScreen, repeat, spread } from './measure.js';

const HOUR = 3600;

/** Stretches a real record to an hour, with a poll every 2 s, a command every 5 s, and this much coloured output. */
async function longRecord(user, megabytes) {
  const { folder } = await user.battle([...programs({ a: 'true', b: 'true' }), '--size', '98x34', '--time', '2h']);
  const events = [
    { t: 0, type: 'start' },
    { t: 0, type: 'bell' },
  ];
  for (const fighter of ['a', 'b']) {
    const [out, timing] = ['out', 'timing'].map((kind) => join(folder, `${fighter}.${kind}`));
    for (let second = 0; second < HOUR; second++) {
      const line = (index) =>
        `\x1b[3${index % 8}m${fighter}@${second}@\x1b[0m building module ${index * second} of the project, and writing its output\r\n`;
      const chunks = Array.from({ length: Math.round((megabytes * 2 ** 20) / 2 / HOUR / 600) }, (_, n) =>
        Array.from({ length: 8 }, (_, k) => line(n + k)).join(''),
      );
      appendFileSync(out, chunks.join(''));
      appendFileSync(timing, chunks.map((chunk) => `O ${(1 / chunks.length).toFixed(6)} ${chunk.length}\n`).join(''));
      const load = {
        count: 1,
        cpu: 9,
        memory: 1e8,
        tree: [{ pid: 2, depth: 0, command: 'make', cpu: 9, memory: 1e8 }],
      };
      if (second % 2 === 0) events.push({ t: second, type: 'poll', fighter, load, output: second });
      if (second % 5 === 0)
        events.push({ t: second, type: 'command', fighter, id: `${second}`, text: `make part${second}` });
    }
  }
  writeFileSync(
    join(folder, 'events.jsonl'),
    events
      .sort((a, b) => a.t - b.t)
      .map((event) => `${JSON.stringify(event)}\n`)
      .join(''),
  );
  rmSync(join(folder, 'result.json'));
  return { folder, size: readFileSync(join(folder, 'a.out')).length * 2 };
}

export default async function (report) {
  const user = new User();
  for (const megabytes of [100, 1000]) {
    const { folder, size } = await longRecord(user, megabytes);
    const started = now();
    const screen = onScreen([...user.command, 'replay', folder, '--paused'], user.env);
    const first = (await screen.sees('quit')) - started;
    await screen.sees(/1× · cut off \x1b/);
    const indexed = now() - started;

    // A seek back starts from a checkpoint, so it costs the same from any distance. It is over when its clock shows.
    const seeks = await repeat(40, async (index) => {
      const minutes = 1 + ((index * 37) % 58);
      screen.pty.write(`\x1b[H${'\x1b[1;2C'.repeat(minutes + 1)}`);
      await screen.sees(` ${minutes + 1}:00 `);
      await new Promise((resolve) => setTimeout(resolve, 50));
      const asked = now();
      screen.pty.write('\x1b[1;2D');
      return (await screen.sees(` ${minutes}:00 `)) - asked;
    });
    await screen.end('q');
    const label = `an hour with ${Math.round(size / 2 ** 20)} MB of output`;
    report(
      `${label}: first frame; indexed`,
      `${Math.round(first)} ms; ${(indexed / 1000).toFixed(1)} s`,
      megabytes === 100 ? 'first under 1 s' : '',
    );
    report(
      `${label}: from a key to the screen a minute back`,
      spread(seeks),
      megabytes === 100 ? 'p95 under 100 ms' : '',
    );
  }
}
