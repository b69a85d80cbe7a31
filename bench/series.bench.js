import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { programs, User } from '../test/support/user.js';
import { median } from './measure.js';

const BATTLES = Number(process.env.BATTLES ?? 1000);

export default async function (report) {
  const user = new User();
  const scenario = user.folder({ 'instruction.md': 'Make a file named done.' });
  const series = (...args) =>
    user.ptybout(['series', scenario, '--verify=test -e done', '--out', user.path(), ...args]);

  const started = performance.now();
  const trivial = series(...programs({ a: 'true', b: 'true' }), `--rounds=${BATTLES / 2}`, '--jobs=4');
  const megabytes = [];
  for await (const line of createInterface(trivial.stdout)) {
    if (!/^\d+\/\d+ {2}battles/.test(line)) continue;
    // The process may have ended by the time that its last line is read.
    if (megabytes.length < BATTLES - 10) megabytes.push(residentMegabytes(trivial.pid));
  }
  const { exitCode, stderr } = await trivial;
  if (exitCode !== 0) throw new Error(stderr);
  const rate = BATTLES / ((performance.now() - started) / 1000);
  report(`${BATTLES} races of two cmd:true, verified, 4 at a time`, `${rate.toFixed(1)} a second`, 'at least 10');
  const fifths = [0, 1, 2, 3, 4].map((fifth) =>
    median(megabytes.slice((fifth * BATTLES) / 5, ((fifth + 1) * BATTLES) / 5)),
  );
  report('resident memory in each fifth of them', `${fifths.join(' ')} MB`, 'flat');

  const writing = await series(...programs({ a: 'touch done', b: 'true' }), '--rounds=100', '--jobs=4');
  report('200 in which one writes a file, and so has a patch', `${(200_000 / writing.durationMs).toFixed(1)} a second`);

  const steps = [{ run: 'touch done' }, { say: 'Done.' }];
  const agents = series(...user.scripted({ claude: steps, codex: steps }), '--rounds=4', '--jobs=8', '--json');
  const { stdout, durationMs } = await agents;
  const { battles, voids } = JSON.parse(stdout);
  const figure = `${battles.judged} judged, ${voids.length} void, ${Math.round(durationMs / 1000)} s`;
  report('eight battles of the real agents, scripted, at once', figure, 'no void');
}

function residentMegabytes(pid) {
  return Math.round(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);
}
