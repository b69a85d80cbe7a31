import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { touchScenario } from '../series/support.js';
import { eventually } from '../support/eventually.js';
import { sendJson, sse, standIn, vendorEnv } from '../support/upstream.js';
import { IN_ARENA, processesOf, programs, User } from '../support/user.js';
import { Window } from '../support/window.js';

const isClean = (user) =>
  eventually(() => [
    ...readdirSync(user.tmp).filter((name) => name.startsWith('ptybout')),
    ...processesOf(user),
  ]).toEqual([]);

/** Gives the user a disk of this many megabytes at that folder, which only their ptybout sees. */
function withSmallDisk(user, folder, megabytes) {
  user.command.unshift('bwrap', '--dev-bind', '/', '/', '--size', String(megabytes * 2 ** 20), '--tmpfs', folder, '--');
}

describe.concurrent('the monitor comes through', () => {
  test('a full disk under the record', async () => {
    const user = new User();
    const disk = user.folder();
    withSmallDisk(user, disk, 1);
    const { exitCode, stdout } = await user.ptybout([
      'run',
      '--json',
      '--out',
      `${disk}/record`,
      ...programs({ a: 'head -c 9M /dev/zero; sleep 60' }),
    ]);
    expect([exitCode, JSON.parse(stdout).reason]).toEqual([
      1,
      expect.stringMatching(/record could not be written: no space left.*Make room/),
    ]);
    await isClean(user);
  });

  test("a full disk under a series' records, which stops it", async () => {
    const user = new User();
    const disk = user.folder();
    withSmallDisk(user, disk, 1);
    const fighters = programs({ a: 'head -c 9M /dev/zero; sleep 60', b: 'true' });
    expect(
      await user.ptybout(['series', user.folder(touchScenario()), '--out', `${disk}/series`, ...fighters]),
    ).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/the series stopped: .*no space left/) });
    await isClean(user);
  });

  test('a fighter that fills what little disk there is', async () => {
    const user = new User();
    withSmallDisk(user, user.tmp, 500);
    const hog = `${IN_ARENA} for i in $(seq 60); do head -c 10M /dev/zero >~/$i; sleep .05; done; sleep 60`;
    const { fighters, result } = await user.battle([...programs({ hog, rival: 'touch x' }), '--verify', 'test -f x']);
    expect([result.winner, fighters.hog.end, fighters.hog.detail]).toEqual([
      'rival',
      'limit',
      expect.stringContaining('filled the disk'),
    ]);
  });

  test('its terminal being closed', async () => {
    const user = new User();
    const window = new Window(user, ['run', ...programs({ a: 'touch x; sleep 60' })]);
    await window.shows(/✓ touch x/);
    window.pty.destroy();
    await eventually(() => window.record.text('result.json')).toContain('aborted');
    expect(window.record.text('a.patch')).toContain('b/x');
    await isClean(user);
  });

  test('being suspended: the terminal is given back, and taken again', async () => {
    const window = new Window(new User(), ['run', ...programs({ a: 'sleep 60' })]);
    await window.shows(/working/);
    const monitor = Number(readFileSync(`/proc/${window.pty.pid}/task/${window.pty.pid}/children`, 'utf8'));
    process.kill(monitor, 'SIGTSTP');
    await eventually(() => readFileSync(`/proc/${monitor}/status`, 'utf8')).toContain('(stopped)');
    await window.shows(/^before/);
    process.kill(monitor, 'SIGCONT');
    await window.shows(/working/);
    expect(await window.quit()).toBe(130);
  });

  test.each([
    ['a verdict on score stands', 'true', { outcome: 'win', warnings: [expect.stringContaining('suspended')] }],
    [
      'one that would rest on time is void',
      'touch x',
      { outcome: 'void', reason: expect.stringContaining('suspended') },
    ],
  ])('being suspended while fighters finish: %s', async (_, work, expected) => {
    const wait = 'echo started; sleep 2;';
    const { process, record, finished } = new User().start([
      ...programs({ a: `${wait} touch x`, b: `${wait} sleep 1; ${work}` }),
      '--verify',
      'test -f x',
    ]);
    await eventually(() => record.output('b')).toContain('started');
    process.kill('SIGSTOP');
    setTimeout(() => process.kill('SIGCONT'), 4000);
    expect((await finished).result).toMatchObject(expected);
  });

  test('the system clock jumping about', async () => {
    const user = new User();
    const jumps =
      'const Real = Date; const now = () => Real.now() + (Math.random() - 0.5) * 1e8; globalThis.Date = class extends Real { static now = now; constructor(...a) { super(...(a.length ? a : [now()])); } };';
    const env = { NODE_OPTIONS: `--require "${user.folder({ 'jumps.cjs': jumps })}/jumps.cjs"` };
    const { fighters, result } = await user.battle(
      [...programs({ a: 'touch x', b: 'touch x; sleep 60' }), '--verify', 'test -f x', '--time', '3s'],
      { env },
    );
    expect([result.winner, fighters.b.end, fighters.b.seconds]).toEqual(['a', 'timeout', 3]);
  });

  test('the system clock set back by an hour, with the gauges still live', async () => {
    const user = new User();
    const setBack = 'const { now } = Date; setTimeout(() => (Date.now = () => now() - 3600e3), 2000).unref();';
    const env = { NODE_OPTIONS: `--require "${user.folder({ 'back.cjs': setBack })}/back.cjs"` };
    const { process, record } = user.start(programs({ a: 'sleep 3; sleep 601 & sleep 602 & wait' }), { env });
    await eventually(() => record.events('poll').at(-1)?.load?.count).toBe(3);
    process.kill('SIGINT');
    await process;
  });

  test.each(['closes', 'stalls'])('a pipe on --plain that %s', async (what) => {
    const user = new User();
    const out = user.path();
    const running = user.ptybout(
      ['run', '--out', out, ...programs({ a: 'for i in $(seq 900); do /bin/true $(printf %0190d 0); done' })],
      { buffer: false },
    );
    if (what === 'closes') running.stdout.destroy();
    else running.stdout.on('readable', () => {});
    await eventually(() => existsSync(join(out, 'result.json'))).toBe(true);
    running.stdout.destroy();
    expect((await running).exitCode).toBe(0);
  });

  test.for(['stalls', 'cuts off'])(
    'an upstream that %s in mid-stream, with a void and no loss',
    async (what, { onTestFinished }) => {
      const opening = sse([{ type: 'response.created', response: { id: 'r' } }]);
      const respond = (response) =>
        response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(opening, () => what === 'stalls' || response.destroy());
      const vendor = await standIn(respond, onTestFinished);
      const args = [
        '-f',
        'codex',
        ...programs({ rival: 'touch x' }),
        '--verify',
        'test -f x',
        '--time',
        what === 'stalls' ? '4s' : '60s',
      ];
      const { result } = await new User({ env: vendorEnv(vendor.url) }).battle(args);
      expect(result).toMatchObject({ outcome: 'void', reason: expect.stringContaining('model API') });
    },
  );

  test('an install that is interrupted, and then two at once', async ({ onTestFinished }) => {
    const user = new User();
    const tarball = execFileSync('tar', [
      '-cz',
      '-C',
      user.folder({ 'package/package.json': { name: 'tool', version: '1.0.0' }, 'package/run': '#!/bin/sh\necho ran' }),
      'package',
    ]);
    let isStalling = true;
    const registry = await standIn((response, { url, headers }) => {
      const versions = {
        '1.0.0': { name: 'tool', version: '1.0.0', dist: { tarball: `http://${headers.host}/tool.tgz` } },
      };
      if (!url.endsWith('.tgz')) sendJson(response, 200, { name: 'tool', versions });
      else if (!isStalling) response.end(tarball);
    }, onTestFinished);
    const env = {
      XDG_CACHE_HOME: user.folder(),
      npm_config_registry: registry.url,
      PATH: `${join(process.execPath, '..')}:/usr/bin:/bin`,
    };
    const fighter = user.fighter('x', 'package = "tool@1.0.0"\ncommand = "/opt/agent/run"');

    const first = user.ptybout(['run', ...fighter], { env });
    await eventually(() => registry.requests.map(({ url }) => url)).toContain('/tool.tgz');
    first.kill('SIGINT');
    expect([(await first).exitCode, readdirSync(join(env.XDG_CACHE_HOME, 'ptybout'))]).toEqual([130, []]);

    isStalling = false;
    const battles = await Promise.all([0, 1].map(() => user.battle(fighter, { env })));
    expect(battles.map((battle) => battle.output('x'))).toEqual(['ran\n', 'ran\n']);
    expect(readdirSync(join(env.XDG_CACHE_HOME, 'ptybout'))).toEqual(['tool-1.0.0']);
  });

  test('two battles given the same folder at once: one is refused, and the other is whole', async () => {
    const user = new User();
    const out = user.path();
    const runs = await Promise.all(
      ['one', 'two'].map((name) => user.ptybout(['run', '--out', out, ...programs({ [name]: 'sleep 1' })])),
    );
    expect(runs.map(({ exitCode }) => exitCode).sort()).toEqual([0, 2]);
    expect(readdirSync(out).filter((name) => name.endsWith('.out'))).toHaveLength(1);
  });
});
