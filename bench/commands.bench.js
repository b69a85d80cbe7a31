import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { programs, Record, ROOT, User } from '../test/support/user.js';
import { median, repeat } from './measure.js';

const DEMO = join(ROOT, 'recordings/demo');
const SCALES = [1, 10];

/** The shipped record of both real agents, played again and again for this long. */
function stretchedDemo(user, minutes) {
  const record = new Record(user, user.path());
  cpSync(DEMO, record.folder, { recursive: true });
  const all = record.events();
  const [bell, end] = ['bell', 'end'].map((type) => all.findIndex((event) => event.type === type));
  const lap = all.at(-1).t - all[0].t;
  const laps = Math.round((minutes * 60) / lap);
  const shift = (events, count) =>
    events.map((event) => ({ ...event, t: event.t + count * lap, id: event.id && `${event.id}.${count}` }));
  const middle = Array.from({ length: laps }, (_, count) => shift(all.slice(bell + 1, end), count)).flat();
  const events = [...all.slice(0, bell + 1), ...middle, ...shift(all.slice(end), laps - 1)];
  writeFileSync(join(record.folder, 'events.jsonl'), events.map((event) => `${JSON.stringify(event)}\n`).join(''));

  for (const name of ['claude', 'codex']) {
    const timing = record.text(`${name}.timing`);
    const length = timing.split('\n').reduce((sum, line) => sum + Number(line.split(' ')[1] ?? 0), 0);
    const again = (file, bytes) =>
      appendFileSync(join(record.folder, file), Buffer.concat(Array(laps - 1).fill(bytes)));
    again(`${name}.timing`, Buffer.from(`O ${(lap - length).toFixed(6)} 0\n${timing.replace(/^H.*\n/gm, '')}`));
    for (const file of [`${name}.out`, `${name}.in`]) again(file, record.bytes(file));
  }
  return record.folder;
}

function copyVerdict(from, to) {
  mkdirSync(to, { recursive: true });
  for (const file of ['battle.json', 'result.json']) cpSync(join(from, file), join(to, file));
}

/** One round of three fighters really played, and its verdicts dealt out over this many scenarios of five rounds. */
async function stretchedSeries(user, scenarios) {
  const [played, folder] = [user.path(), user.folder()];
  const fighters = programs({ a: 'touch done', b: 'sleep .3; touch done', c: 'true' });
  const task = user.folder({ 'instruction.md': 'Make a file named done.' });
  await user.ptybout(['series', task, '--verify=test -e done', ...fighters, '--rounds=1', '--out', played]);
  const series = JSON.parse(readFileSync(join(played, 'series.json')));
  series.scenarios = Array.from({ length: scenarios }, (_, index) => ({ name: `task${index}`, fingerprint: '' }));
  writeFileSync(join(folder, 'series.json'), JSON.stringify({ ...series, rounds: 5 }));
  for (let index = 0; index < scenarios * 5; index++) {
    for (const seats of ['1v2', '2v1', '1v3', '3v1', '2v3', '3v2']) {
      const id = `r${1 + (index % 5)}-s${1 + Math.floor(index / 5)}-${seats}`;
      copyVerdict(join(played, 'battles', `r1-s1-${seats}`), join(folder, 'battles', id));
    }
  }
  return folder;
}

async function changedRepo(user, files) {
  const repo = user.repo(Object.fromEntries(Array.from({ length: files }, (_, n) => [`${n % 20}/${n}.js`, `${n}\n`])));
  const battle = await user.battle(['--repo', repo, ...programs({ a: 'for f in */*0.js; do echo more >>$f; done' })]);
  return { repo, record: battle.folder };
}

export default async function (report) {
  const user = new User();
  const peak = user.path();
  const notePeak = `process.on('exit', () => require('fs').writeFileSync('${peak}', '' + process.resourceUsage().maxRSS))`;
  const env = { NODE_OPTIONS: `--require "${user.folder({ 'peak.cjs': notePeak })}/peak.cjs"` };

  async function measure(args, afterwards = () => {}) {
    const times = [];
    do {
      const { durationMs, exitCode, stderr } = await user.ptybout(args, { env, stdout: 'ignore' });
      if (exitCode !== 0) throw new Error(`${args[0]}: ${stderr}`);
      afterwards();
      times.push(durationMs / 1000);
    } while (times.length < 3 && times[0] < 5);
    return `${median(times).toFixed(2)} s, ${Math.round(readFileSync(peak) / 1024)} MB`;
  }
  const atScales = async (what, run) => report(what, (await repeat(2, (index) => run(index))).join('  |  '));

  const made = join(user.home, 'made');
  for (const args of [['--help'], ['scenarios'], ['new', made], ['check', 'fix-the-parser'], ['doctor']])
    report(args[0], await measure(args, () => rmSync(made, { recursive: true, force: true })));

  const records = SCALES.map((scale) => stretchedDemo(user, 10 * scale));
  const exportAs = (format) => ['export', '--format', format, '--out', join(user.home, `exported.${format}`)];
  for (const [command, ...rest] of [
    ['show'],
    ['screen', 'codex'],
    ['inspect'],
    ['inspect', 'codex'],
    ...['md', 'html', 'cast'].map(exportAs),
  ]) {
    await atScales(`${command} ${rest.slice(0, 2).join(' ')}, of 10 and 100 minutes`, (index) =>
      measure([command, records[index], ...rest]),
    );
  }

  await atScales('ls, of 200 and 2,000 records', (index) => {
    for (let n = 0; n < 200 * SCALES[index]; n++) copyVerdict(DEMO, join(user.home, `.local/state/ptybout/${n}`));
    return measure(['ls']);
  });
  const series = await repeat(2, (index) => stretchedSeries(user, 10 * SCALES[index]));
  for (const format of [[], ['--csv'], ['--html']])
    await atScales(`report ${format}, of 300 and 3,000 battles`, (index) =>
      measure(['report', series[index], ...format]),
    );
  await atScales('take, a tenth changed of 2,000 and 20,000 files', async (index) => {
    const { repo, record } = await changedRepo(user, 2000 * SCALES[index]);
    return measure(['take', record, 'a'], () =>
      user.shell(
        repo,
        'git worktree remove "$(git worktree list --porcelain | sed -n "s/^worktree //p" | tail -1)"; git branch -D $(git branch --list "ptybout*")',
      ),
    );
  });
}
