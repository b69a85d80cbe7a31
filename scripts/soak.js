// node scripts/soak.js [MINUTES]: one long battle on a real screen, with the faults that are too slow for the tests.
// It fails unless the monitor's memory and descriptors stay flat, and nothing is left afterwards.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, onScreen } from '../bench/measure.js';
import setup from '../test/support/global.js';
import { IN_ARENA, processesOf, programs, Record, User } from '../test/support/user.js';

const minutes = Number(process.argv[2] ?? 30);
const cleanUp = await setup();
const user = new User();
const record = new Record(user, user.path());
const steps = Array.from({ length: minutes * 12 + 20 }, (_, index) => [
  { say: `Step ${index}.` },
  { wait: 5 },
  { run: `echo ${index}` },
]).flat();
const fighters = [
  ...user.scripted({ codex: steps }),
  ...programs({
    never_repeats:
      "while :; do /bin/echo $RANDOM$EPOCHREALTIME; printf '\\033[3%dm%s\\033[6n' $((RANDOM % 8)) $RANDOM; read -rsd R; sleep .1; done",
    bursts: 'while :; do seq 100000; head -c 2000 /dev/urandom; printf "\\033c"; sleep 10; done',
    million_files: `${IN_ARENA} for i in $(seq 1000); do mkdir $i; (cd $i; seq 1000 | xargs touch); sleep .5; done; sleep 1d`,
  }),
];

try {
  const screen = onScreen(
    [...user.command, 'run', ...fighters, '--time', `${minutes}m`, '--out', record.folder],
    user.env,
  );
  const samples = [];
  while (samples.length < minutes * 6 - 1) {
    await sleep(10_000);
    screen.pty.resize(200 - (samples.length % 2), 50);
    const megabytes = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${screen.pty.pid}/status`, 'utf8'))[1]) / 1024;
    const children = readFileSync(`/proc/${screen.pty.pid}/task/${screen.pty.pid}/children`, 'utf8')
      .trim()
      .split(' ').length;
    samples.push({ megabytes, descriptors: readdirSync(`/proc/${screen.pty.pid}/fd`).length, children });
  }
  while (!record.text('result.json')) await sleep(1000);
  await screen.end('q');

  const thirds = [0, 1, 2].map((third) =>
    samples.slice((samples.length * third) / 3, (samples.length * (third + 1)) / 3),
  );
  const [, middle, last] = thirds.map((part) =>
    Object.fromEntries(
      Object.keys(samples[0]).map((key) => [key, Math.round(median(part.map((sample) => sample[key])))]),
    ),
  );
  const ends = JSON.parse(record.text('result.json')).fighters.map(
    ({ name, end, commands }) => `${name}: ${end} after ${commands} commands`,
  );
  console.log({ middle, last, ends });
  assert.ok(last.megabytes <= middle.megabytes * 1.1, 'memory grew');
  assert.ok(
    last.descriptors <= middle.descriptors && last.children <= middle.children,
    'descriptors or processes leaked',
  );
  assert.deepEqual([...readdirSync(user.tmp), ...processesOf(user)], []);
  assert.equal((await user.ptybout(['inspect', record.folder])).exitCode, 0);
} finally {
  cleanUp();
}
