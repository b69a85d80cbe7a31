import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PUBLIC_DATA } from '../test/support/public.js';
import { programs, Record, User } from '../test/support/user.js';
import { median, now, onScreen, repeat, spread } from './measure.js';
import { HOSTS } from './peers.js';

const WORDS = 'error warning compiling module target release build test passed src lib index'.split(' ');
/** Each pane waits for this file, so that no host's start-up is counted. */
const AT_GO = 'echo waiting | tr a-z A-Z; until [ -e "$DATA/go" ]; do sleep .005; done;';

function text(megabytes, isColoured) {
  const word = (n) =>
    isColoured && n % 3 === 0 ? `\x1b[${n % 2};3${n % 8}m${WORDS[n % 12]}\x1b[0m` : WORDS[(n * 7) % 12];
  const block = Array.from(
    { length: 997 },
    (_, line) => `${line} ${Array.from({ length: 4 + (line % 9) }, (_, n) => word(line + n * n)).join(' ')}\n`,
  ).join('');
  return block.repeat(Math.round((megabytes * 2 ** 20) / block.length));
}

async function whenWaiting(user, host, files, commands) {
  const data = user.folder(files);
  const { screen, end } = HOSTS[host](
    user,
    data,
    commands.map((command) => `${AT_GO} ${command}; sleep 600`),
  );
  await screen.sees('WAITING');
  await sleep(1000);
  screen.bytes = 0;
  writeFileSync(join(data, 'go'), '');
  return { screen, end, started: now() };
}

async function flood(user, host, content) {
  // Hosts send only the cells that change, so the last line is of letters that no other line has.
  const commands = ['Q', 'Z'].map((letter) => `cat "$DATA/text"; printf '${letter}%.0s' {1..12}; echo`);
  const { screen, end, started } = await whenWaiting(user, host, { text: content }, commands);
  const seconds =
    (Math.max(...(await Promise.all(['Q', 'Z'].map((letter) => screen.sees(letter.repeat(12)))))) - started) / 1000;
  const megabytes = screen.bytes / 2 ** 20;
  await end();
  return { seconds, megabytes };
}

async function latency(user, host, other) {
  const stamps = 'sleep .5; for i in {1..150}; do echo "@$EPOCHREALTIME@"; sleep .04; done; printf "Z%.0s" {1..12}';
  const { screen, end } = await whenWaiting(user, host, { text: text(8, true) }, [stamps, other]);
  const delays = new Map();
  screen.pty.onData((data) => {
    for (const [, sent] of data.matchAll(/@(\d{10}\.\d{6})@/g))
      if (!delays.has(sent)) delays.set(sent, now() - sent * 1000);
  });
  await screen.sees('Z'.repeat(12));
  await end();
  return [...delays.values()];
}

/** Both agents' recorded streams, played in time and again by a small program in each pane. */
async function streaming(user) {
  const player = `const [, ...frames] = fs.readFileSync(process.argv[1], 'utf8').trim().split('\\n').map(JSON.parse).filter((f) => f[1] !== 'i');
    (function play() { for (const [t, , data] of frames) setTimeout(() => process.stdout.write(data), t * 1000); setTimeout(play, frames.at(-1)[0] * 1000); })()`;
  const files = Object.fromEntries(
    ['claude', 'codex'].map((name) => [name, readFileSync(join(PUBLIC_DATA, 'agents', name, 'long-stream.cast'))]),
  );
  const commands = Object.keys(files).map((name) => `stty raw -echo; node -e "$(cat $DATA/player)" $DATA/${name}`);
  const { screen, end } = await whenWaiting(user, 'ptybout', { ...files, player }, commands);
  const proc = (file) => readFileSync(`/proc/${screen.pty.pid}/${file}`, 'utf8');
  const ticks = () =>
    proc('stat')
      .split(' ')
      .slice(13, 17)
      .reduce((sum, field) => sum + Number(field), 0);
  await sleep(3000);
  const shares = await repeat(3, async () => {
    const before = ticks();
    await sleep(20_000);
    return (ticks() - before) / 20;
  });
  const megabytes = Math.round(/VmRSS:\s+(\d+)/.exec(proc('status'))[1] / 1024);
  const figure = `${shares.map((share) => share.toFixed(1)).join(', ')}% of a core, ${megabytes} MB`;
  await end();
  return figure;
}

export default async function (report) {
  const user = new User();
  const hosts = Object.keys(HOSTS);
  if (!HOSTS.zellij) report('zellij is not on PATH, or named by ZELLIJ', 'left out');

  for (const [kind, megabytes] of [
    ['coloured', 32],
    ['plain', 32],
  ]) {
    const content = text(megabytes, kind === 'coloured');
    const rounds = await repeat(7, () => repeat(hosts.length, (index) => flood(user, hosts[index], content)));
    const [own, ...peers] = hosts.map((_, index) =>
      ['seconds', 'megabytes'].map((key) => median(rounds.map((round) => round[index][key]))),
    );
    report(`two floods of ${megabytes} MB, ${kind}: ptybout`, `${own[0].toFixed(2)} s, ${own[1].toFixed(2)} MB sent`);
    for (const [index, [seconds, sent]] of peers.entries()) {
      const ratios = `ptybout is ${(seconds / own[0]).toFixed(1)}× as fast, and sends 1/${Math.round(sent / own[1])}`;
      report(`  ${hosts[index + 1]}`, `${seconds.toFixed(2)} s, ${sent.toFixed(2)} MB sent`, ratios);
    }
  }
  report(
    'two floods of 320 MB, coloured: ptybout',
    `${(await flood(user, 'ptybout', text(320, true))).seconds.toFixed(1)} s`,
  );

  for (const host of hosts) {
    report(
      `a byte to the screen: ${host}`,
      spread(await latency(user, host, ':'), 0.99),
      host === 'ptybout' ? 'p50 3 ms' : '',
    );
    report(
      '  while the other pane floods',
      spread(await latency(user, host, 'timeout 9 sh -c \'while cat "$DATA/text"; do :; done\''), 0.99),
      host === 'ptybout' ? 'p99 30 ms' : '',
    );
  }
  if (existsSync(PUBLIC_DATA))
    report("the monitor under two agents' streams, with its poll", await streaming(user), '10%, 150 MB');

  const [watched, frozen] = await repeat(2, async (index) => {
    const record = new Record(user, user.path());
    const data = user.folder({ text: text(32, true) });
    const screen = onScreen(
      [
        ...user.command,
        'run',
        ...programs({ a: 'sleep 1; time cat /data/text' }),
        '--mount',
        `${data}:/data`,
        '--out',
        record.folder,
      ],
      user.env,
    );
    await screen.sees('quit');
    if (index === 1) screen.pty.pause();
    while (!record.text('result.json')) await sleep(200);
    screen.pty.resume();
    await screen.end('q');
    return /real\s+0m([\d.]+)/.exec(record.output('a').slice(-200))[1];
  });
  report("a fighter's 32 MB with a live viewer, and a frozen one", `${watched} s, ${frozen} s`, 'unchanged');

  const firstFrames = await repeat(11, async () => {
    const started = now();
    const screen = onScreen([...user.command, 'run', ...programs({ a: 'sleep 9', b: 'sleep 9' })], user.env);
    const ms = (await screen.sees('quit')) - started;
    await screen.end('q');
    return ms;
  });
  report('from the command to the first frame', spread(firstFrames), '350 ms');
}
