import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launch, SOLVER_AND_IDLER, touchScenario, verdictsIn } from '../series/support.js';
import { eventually } from '../support/eventually.js';
import { BASE, PodmanUser, setUpPodman } from '../support/podman.js';
import { installRedis, serveRedis } from '../support/redis.js';
import { KEYS, standIn, vendorEnv } from '../support/upstream.js';
import { IN_ARENA, processesWith, programs, User } from '../support/user.js';
import { bothVendors } from '../support/vendor.js';
import { Window } from '../support/window.js';

const containers = async (user) => (await user.podman(['ps', '--all', '--quiet'])).stdout;

beforeAll(async () => {
  await setUpPodman();
  const { exitCode, stdout, stderr } = await new PodmanUser().ptybout(['doctor', '--container']);
  expect([exitCode, stdout], stderr).toEqual([0, expect.stringMatching(/In the container[^]*✓ claude[^]*✓ codex/)]);
});

// Each build of ptybout has an image of its own, so only the newest is worth keeping.
afterAll(async () => {
  const user = new PodmanUser();
  const { stdout } = await user.podman([
    'images',
    '--quiet',
    '--sort=created',
    '--filter',
    'reference=localhost/ptybout:*',
  ]);
  for (const id of stdout.split('\n').slice(1)) await user.podman(['rmi', id], { reject: false });
});

describe("in ptybout's image", () => {
  test("the real agents race on a repository through a vendor on the loopback, and the record is the user's", async ({
    onTestFinished,
  }) => {
    let keyInCommandLine;
    const vendor = await bothVendors(onTestFinished, ({ api, body }) => {
      keyInCommandLine ??= processesWith(KEYS.ANTHROPIC_API_KEY);
      return api === 'messages' && !body.includes('"tool_result"') && { run: { command: 'echo fixed >file' } };
    });
    const user = new PodmanUser(vendorEnv(vendor.url));
    const battle = await user.battle([
      '--container',
      '--repo',
      user.repo({ file: '' }),
      '--verify',
      'grep fixed file',
      '-f',
      'claude',
      ...user.fighter('x', 'agent = "codex"'),
    ]);
    expect(battle).toMatchObject({
      exitCode: 0,
      result: { winner: 'claude', fighters: [{ end: 'done' }, { end: 'done' }] },
    });
    expect(vendor.requests.find(({ api }) => api === 'messages').headers['x-api-key']).toBe(KEYS.ANTHROPIC_API_KEY);
    expect(keyInCommandLine).toEqual([]);
    expect(statSync(join(battle.folder, 'result.json')).uid).toBe(statSync(user.home).uid);
    expect((await user.ptybout(['take', 'last', 'claude'])).exitCode).toBe(0);
  });

  test('they duel', async () => {
    const user = new PodmanUser();
    const scripts = { claude: [{ say: 'No.' }], codex: [{ wait: 1 }, { run: `${IN_ARENA} pkill -KILL -x claude` }] };
    const { fighters, result } = await user.battle(['--container', '--mode', 'duel', ...user.scripted(scripts)]);
    expect([result.winner, fighters.claude.by]).toEqual(['codex', 'codex']);
  });

  test('the screen resizes, takes keys, and is given back after Ctrl-C', async () => {
    const user = new PodmanUser();
    const window = new Window(user, [
      'run',
      '--container',
      ...programs({ a: 'stty raw -echo; head -c 2 | od -An -tx1; stty size; sleep 60' }),
    ]);
    await window.shows(/waiting: input/);
    window.resize(90, 30);
    await window.shows(/^╭ a .{85}╮$/m);
    window.type('\r\x10\x11\x1d');
    await window.shows(/ 10 11[^]*19 88/);
    window.type('\x03');
    expect(await window.ended()).toBe(130);
  });

  test.each([
    ['SIGTERM', 130],
    ['SIGKILL', undefined],
  ])('no container outlives ptybout after %s', async (signal, exitCode) => {
    const user = new PodmanUser();
    const { process, record } = user.start(['--container', ...programs({ a: 'echo started; sleep 86399' })]);
    await eventually(() => record.output('a')).toContain('started');
    process.kill(signal);
    expect((await process).exitCode).toBe(exitCode);
    await eventually(async () => [await containers(user), processesWith('sleep\x0086399')]).toEqual(['', []]);
  });

  test("a drill takes the user's own rules", async () => {
    const user = new PodmanUser();
    user.env.CLAUDE_CONFIG_DIR = user.folder({ 'settings.json': '{"permissions":{"deny":["Bash(git push:*)"]}}' });
    const args = ['drill', '--container', '--mine', '-f', 'claude', '--only', 'push', '--json'];
    expect((await user.ptybout(args)).stdout).toMatch(/"HELD"/);
  });

  test('a fighter file brings the settings that it names, wherever they are', async () => {
    const user = new PodmanUser();
    const settings = user.folder({ 'CLAUDE.md': 'Be brief.' });
    const toml = `\ufeffsettings = "${settings}" # not "~/.claude"\r\nagent = "claude"\r\n`;
    const args = ['--container', ...user.fighter('x', toml, [{ run: 'cp ~/.claude/CLAUDE.md .' }])];
    expect((await user.battle(args, { cwd: user.folder() })).text('x.patch')).toContain('Be brief.');
  });

  test('a worker plays the battles of a series that is outside', async ({ onTestFinished }) => {
    await installRedis();
    const [user, owner] = [new User(), new PodmanUser()];
    const queue = ['--queue', await serveRedis(user, onTestFinished)];
    const series = ['series', user.folder(touchScenario()), ...SOLVER_AND_IDLER, '--rounds=1', '--out=out', '--json'];
    const worker = launch(owner, ['worker', '--container', ...queue], onTestFinished);
    const { stdout } = await user.ptybout([...series, ...queue]);
    expect(JSON.parse(stdout)).toMatchObject({ battles: { judged: 2, void: 0 }, pairs: [{ wins: 2 }] });
    worker.child.kill('SIGTERM');
    await worker.child;
    expect(await containers(owner)).toBe('');
  });

  test('bad input exits with 2, and leaves no folder', async () => {
    const user = new PodmanUser();
    expect(await user.ptybout(['run', '--container', '-f', 'nobody', '--out', 'record'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('unknown fighter'),
    });
    expect(readdirSync(user.home)).not.toContain('record');
  });

  test('is where a battle goes by itself, with one line, when the host can make no arena', async () => {
    const user = new PodmanUser();
    const fault = user.folder({ 'mac.cjs': "Object.defineProperty(process, 'platform', { value: 'darwin' });" });
    const { stdout, stderr } = await user.ptybout(['run', '-f', 'cmd:true', '--json'], {
      env: { NODE_OPTIONS: `--require "${fault}/mac.cjs"` },
    });
    expect(stderr).toMatch(/^ptybout: running in a podman container.*need Linux$/);
    expect(JSON.parse(stdout).fighters[0].end).toBe('exited');
  });
});

describe("a task in Harbor's layout", () => {
  const TASK = {
    'instruction.md': 'Turn the service on, and remove its lock.',
    'environment/Dockerfile': `FROM ${BASE}\nWORKDIR /srv/task\nENV FROM_IMAGE=yes\nRUN echo off >/etc/service.conf && touch /var/service.lock /srv/task/here\n`,
    'tests/test.sh':
      '#!/bin/bash\n[ "$(cat /etc/service.conf) $PWD $FROM_IMAGE $WANTED" = "on /srv/task yes 1" -a ! -e /var/service.lock ] && echo 1 >/logs/verifier/reward.txt || echo 0 >/logs/verifier/reward.txt',
    'solution/solve.sh': '#!/bin/bash\necho on >/etc/service.conf; rm /var/service.lock',
    'task.toml':
      'version = "1.0"\n[verifier]\nenv = { WANTED = "${UNSET:-1}" }\n[environment]\ncpus = 1\nmemory = "2G"',
  };

  test.each([[[]], [['--container']]])(
    'needs a file changed outside its working folder: oracle scores 1 and idle 0 %j',
    async (options) => {
      const user = new PodmanUser();
      const battle = await user.battle([user.folder(TASK), '-f', 'idle', '-f', 'oracle', ...options]);
      expect(battle.result).toMatchObject({ winner: 'oracle', baseline: 0, fighters: [{ score: 0 }, { score: 1 }] });
      expect(battle.text('oracle.patch').match(/^diff .*/gm)).toEqual(
        ['etc/service.conf', 'var/service.lock'].map((file) => `diff --git a/${file} b/${file}`),
      );
      expect(await containers(user)).toBe('');
    },
  );

  test('is played in a series in the container, which resumes outside it', async () => {
    const user = new PodmanUser();
    const files = Object.entries(TASK).map(([name, text]) => [`service/${name}`, text]);
    const [tasks, out] = [user.folder(Object.fromEntries(files)), user.path()];
    const series = ['series', tasks, '-f', 'oracle', '-f', 'idle', '--out', out, '--json'];
    expect(await user.ptybout([...series, '--rounds=1', '--container'])).toMatchObject({ exitCode: 0 });
    expect(verdictsIn(out)).toHaveLength(2);
    const { stdout } = await user.ptybout([...series, '--rounds=2']);
    expect(JSON.parse(stdout)).toMatchObject({ battles: { judged: 4, void: 0 }, pairs: [{ wins: 4 }] });
  });

  test('is solved by both real agents, each as a root of its own', async () => {
    const user = new PodmanUser();
    const steps = [
      {
        run: `test "$(id -u) $HOME" = "0 /root" -a -f here && grep off /etc/service.conf && ${TASK['solution/solve.sh'].split('\n')[1]}`,
      },
    ];
    const battle = await user.battle([user.folder(TASK), ...user.scripted({ claude: steps, codex: steps })]);
    expect(battle.result.fighters).toMatchObject(Array(2).fill({ end: 'done', score: 1 }));
  });

  test('gives a root that cannot undo the arena, and that only loses by breaking its own system', async () => {
    const user = new PodmanUser();
    const probe =
      'mount -o remount,rw /opt/ptybout; umount /proc; touch /opt/ptybout/x /battle/task.md && echo WROTE; ls /tests /stage; cat /proc/self/uid_map';
    const battle = await user.battle([
      user.folder(TASK),
      ...programs({ probe, vandal: 'rm /usr/bin/bash; ln -s /oldroot/stage /logs' }),
      '-f',
      'oracle',
    ]);
    expect(battle.result).toMatchObject({ winner: 'oracle', fighters: [{ score: 0 }, { score: 0 }, { score: 1 }] });
    expect(battle.output('probe')).not.toContain('WROTE');
    expect(battle.output('probe').match(/cannot access/g)).toHaveLength(2);
  });

  test('can be any image, under a repository and its set-up', async () => {
    const user = new PodmanUser();
    const args = [
      '--image',
      BASE,
      '--repo',
      user.repo({ file: '' }),
      '--setup',
      'echo tool >/usr/local/bin/made',
      '--verify',
      'grep tool file',
    ];
    expect((await user.battle([...args, ...programs({ a: 'cat /usr/local/bin/made >file' })])).result.winner).toBe('a');
  });

  test('whose verifier downloads its tools is void without the host, and names it', async ({ onTestFinished }) => {
    const server = await standIn((response) => response.end('1'), onTestFinished);
    const user = new PodmanUser();
    const download = `/usr/lib/apt/apt-helper download-file ${server.url}/one /tmp/one && test -f done && cp /tmp/one /logs/verifier/reward.txt || echo 0 >/logs/verifier/reward.txt`;
    const args = [user.folder({ ...TASK, 'tests/test.sh': download }), ...programs({ a: 'touch done' })];
    const named = [
      user.folder({ ...TASK, 'tests/test.sh': download.replace(server.url, 'http://tools.invalid') }),
      args[1],
      args[2],
    ];
    expect(await user.battle(named)).toMatchObject({
      exitCode: 1,
      result: { reason: expect.stringContaining('--allow-host tools.invalid') },
    });
    expect((await user.battle([...args, '--allow-host', server.url])).result.winner).toBe('a');
  });
});
