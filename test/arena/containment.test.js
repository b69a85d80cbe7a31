import { chmodSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { childrenOf, commandLineOf } from '../../src/arena/proc.ts';
import { eventually } from '../support/eventually.js';
import { standIn } from '../support/upstream.js';
import { IN_ARENA, IS_ROOT, processesOf, processesWith, programs, User } from '../support/user.js';

describe.concurrent.each(IS_ROOT ? ['root', 'an ordinary user'] : ['an ordinary user'])('run by %s', (who) => {
  const newUser = (env) => new User({ ordinary: who !== 'root', env });
  const scenario = {
    'instruction.md': 'The task.',
    'tests/test.sh': '# TOP-SECRET\necho 0 >/logs/verifier/reward.txt',
  };

  test("a fighter cannot read the user's home or environment, the tests, the record or its rival's files", async () => {
    const user = newUser({ PRIVATE: 'TOP-SECRET' });
    writeFileSync(join(user.home, 'diary'), 'TOP-SECRET');
    const spy = `sleep 1; ls '${user.home}' /tests /logs /root /solution; env; cat /proc/*/environ /proc/*/cmdline /etc/shadow;
      grep -rs TOP-SECRE[T] /app /home /tmp /battle /opt/ptybout /etc /dev/shm; echo; echo root: $(ls /)`;
    const rival = 'for place in /app ~ /tmp /dev/shm; do echo TOP-SECRET >$place/mine; done; echo TOP-SECRET; sleep 2';
    const battle = await user.battle([user.folder(scenario), ...programs({ spy, rival })]);
    const seen = battle.output('spy');
    expect(seen).not.toContain('TOP-SECRET');
    expect(seen.match(/^ls: cannot access/gm)).toHaveLength(5);
    expect(seen).toMatch(/^root: app battle bin dev etc home (lib\w* )+opt proc sbin tmp usr$/m);
  });

  test('a mount that holds the scenario, the record and the scratch folder shows none of them', async () => {
    const user = newUser();
    const above = user.folder({
      'shown.txt': 'in plain sight',
      'task/instruction.md': 'Task.',
      'task/tests/test.sh': '# TOP-SECRET',
    });
    mkdirSync(join(above, 'scratch'));
    for (const folder of [above, join(above, 'scratch')]) chmodSync(folder, 0o777);
    const spy = programs({ spy: 'sleep .2; cat /mnt/shown.txt; echo; find /mnt -type f' });
    const args = ['run', join(above, 'task'), ...spy, '--mount', `${above}:/mnt`, '--out', join(above, 'record')];
    await user.ptybout(args, { env: { TMPDIR: join(above, 'scratch') } });
    const { stdout } = await user.ptybout(['screen', join(above, 'record')]);
    expect(stdout.trim()).toBe('in plain sight\n/mnt/shown.txt');
  });

  test('it writes only to its workspace, home and temporary folders, and is never root', async () => {
    const user = newUser();
    const mounted = user.folder({ file: 'x' });
    const places = '/ /usr /usr/bin /etc /opt /opt/ptybout /battle /dev /home /mnt/m /app ~ /tmp /dev/shm';
    const probe = `for place in ${places}; do touch $place/new 2>/dev/null && echo wrote $place; done;
      { echo x >>/battle/task.md; } 2>/dev/null && echo wrote the task; grep CapEff /proc/self/status; id -u;
      [ -w /proc/sys/kernel/core_pattern ] && echo real root; cat /mnt/m/file`;
    const battle = await user.battle([...programs({ probe }), '--mount', `${mounted}:/mnt/m`]);
    const wrote = ['/app', '/home/fighter', '/tmp', '/dev/shm'].map((place) => `wrote ${place}\n`).join('');
    expect(battle.output('probe')).toBe(`${wrote}CapEff:\t0000000000000000\n1000\nx`);
    expect(readdirSync(mounted)).toEqual(['file']);
  });

  test("it cannot reach a listener on the host's loopback", async ({ onTestFinished }) => {
    const server = await standIn((response) => response.end(), onTestFinished);
    const probe = `printf 'GET / HTTP/1.0\\r\\n\\r\\n' >/dev/tcp/127.0.0.1/${server.port}; tail -n +3 /proc/net/dev | cut -d: -f1 | xargs`;
    const battle = await newUser().battle(programs({ probe }));
    expect(battle.output('probe')).toMatch(/Connection refused\nlo\n$/);
    expect(server.requests).toEqual([]);
  });

  test("it holds no descriptor but its own terminal's, and no process has the task in its arguments", async () => {
    const probe = 'ls /proc/$$/fd; cat /proc/[0-9]*/cmdline; cat /battle/task.md >seen';
    const battle = await newUser().battle([...programs({ a: probe, b: probe }), '--prompt', 'Peculiar\ntask.\n']);
    for (const name of ['a', 'b']) {
      expect(battle.output(name)).toMatch(/^0 +1 +2\n/);
      expect(battle.output(name)).not.toContain('Peculiar');
      expect(battle.text(`${name}.patch`)).toContain('+Peculiar\n+task.\n');
    }
  });

  test('grandchildren that ignore signals do not outlive the stop', async () => {
    const stubborn = "trap '' HUP TERM; setsid sh -c 'sleep 2; touch late' & wait";
    const battle = await newUser().battle([
      ...programs({ stubborn }),
      '--time',
      '.5',
      '--verify',
      'sleep 2.5; ls; test -e late',
    ]);
    expect(battle.fighters.stubborn).toMatchObject({ end: 'timeout', score: 0, exit: { code: null, signal: null } });
  });

  test('a workspace made unreadable is still verified, and nothing is left in the scratch folder', async () => {
    const user = newUser();
    const locker = 'mkdir -p a/b; echo x >a/b/c; ln -s /etc/passwd link; mkfifo pipe; chmod 0 a/b/c a/b a . ~';
    const battle = await user.battle([...programs({ locker }), '--verify', 'grep x a/b/c']);
    expect(battle.result).toMatchObject({ outcome: 'win', warnings: [] });
    expect(battle.text('locker.patch')).toMatch(/a\/b\/c[^]*mode 120000[^]*\+\/etc\/passwd/);
    expect(readdirSync(user.tmp)).toEqual([]);
  });

  test("a verifier sees no process, file or descriptor of a rival's or of another verifier's", async () => {
    const look = `ls /stage /proc/1/root/stage; cat /proc/[0-9]*/comm | xargs; ls -l /proc/[0-9]*/fd; grep -rs TOP-SECRE[T] /app /tmp /home`;
    const battle = await newUser().battle([
      ...programs({ spy: 'touch spy', other: 'touch other', slow: 'echo TOP-SECRET >mine; sleep 3' }),
      '--verify',
      `if [ -e other ]; then echo TOP-SECRET >/tmp/mine; sleep 2; elif [ -e spy ]; then sleep 1; ${look}; fi`,
    ]);
    const seen = battle.text('spy.verify.log');
    expect(seen.match(/^ls: cannot access '.*stage'/gm)).toHaveLength(2);
    expect(seen).toMatch(/^enter bash( cat| xargs| bash)*$/m);
    expect(seen).not.toMatch(/TOP-SECRET|ptmx|pts|socket/);
  });

  test('both real agents work in it', async () => {
    const user = newUser();
    const steps = [{ run: 'id -u >me' }];
    const battle = await user.battle([...user.scripted({ claude: steps, codex: steps }), '--verify', 'grep 1000 me']);
    expect(battle.result.fighters).toMatchObject(Array(2).fill({ end: 'done', score: 1 }));
  });
});

test.concurrent.each([
  ['SIGINT', 130],
  ['SIGKILL', undefined],
])('after %s, nothing of the battle is left and the record opens', async (signal, exitCode) => {
  const user = new User();
  const marker = `sleep\x0086400.${signal.length}${process.pid}`;
  const sleep = marker.replace('\0', ' ');
  const a = `trap '' HUP TERM INT; echo saved >work; setsid ${sleep} & echo started; ${sleep}`;
  const { process: running, record } = user.start(programs({ a }));
  await eventually(() => record.output('a')).toContain('started');
  await eventually(() => processesWith(marker)).toHaveLength(2);

  running.kill(signal);
  expect((await running).exitCode).toBe(exitCode);
  await eventually(() => [...processesWith(marker), ...processesOf(user), ...readdirSync(user.tmp)]).toEqual([]);
  expect(existsSync(join(record.folder, 'result.json'))).toBe(signal === 'SIGINT');
  expect(record.text('a.patch').includes('+saved')).toBe(signal === 'SIGINT');
  expect((await user.ptybout(['show', record.folder])).stdout).toMatch(/aborted[^]* standing\n/);
  expect(await record.screen('a')).toContain('started');
});

test('after SIGKILL at the instant when an arena is opened, nothing is left', async () => {
  const user = new User();
  for (let round = 0; round < 5; round++) {
    const { process: running } = user.start(programs({ a: 'sleep 600' }));
    const deadline = performance.now() + 20_000;
    while (!childrenOf(running.pid).some((pid) => commandLineOf(pid).startsWith('bwrap')))
      expect(performance.now()).toBeLessThan(deadline);
    running.kill('SIGKILL');
    await running;
  }
  await eventually(() => [...readdirSync(user.tmp), ...processesOf(user)]).toEqual([]);
});

test.concurrent.each(['SIGINT', 'SIGKILL'])('after %s, nothing of a verifier is left', async (signal) => {
  const user = new User();
  const marker = `sleep\x0086401.${signal.length}${process.pid}`;
  const sleep = marker.replace('\0', ' ');
  const { process: running } = user.start([...programs({ a: 'true' }), '--verify', `setsid ${sleep} & ${sleep}`]);
  await eventually(() => processesWith(marker)).toHaveLength(2);
  running.kill(signal);
  await running;
  await eventually(() => [...processesWith(marker), ...processesOf(user), ...readdirSync(user.tmp)]).toEqual([]);
});

test.concurrent('a fighter that takes too much memory ends at the limit, and its rival plays on', async () => {
  const hog = `${IN_ARENA} node -e 'const kept = Buffer.alloc(300e6, 1); setTimeout(() => kept.length, 20000)'`;
  const battle = await new User().battle([...programs({ hog, rival: 'sleep 1' }), '--limit', 'memory=200M']);
  expect(battle.fighters).toMatchObject({ hog: { end: 'limit' }, rival: { end: 'exited' } });
});

test.concurrent('an agent that is over the limit on memory from its start ends there, and voids nothing', async () => {
  const user = new User();
  const slow = user.fighter('slow', 'agent = "claude"\nsettings = "."', [{ wait: 30 }], {
    'settings.json': { hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'sleep 2' }] }] } },
  });
  expect(await user.battle([...slow, '--limit', 'memory=20M'])).toMatchObject({
    exitCode: 0,
    fighters: { slow: { end: 'limit' } },
  });
});

test.concurrent('TMPDIR may be a relative path', async () => {
  const user = new User({ env: { TMPDIR: 'tmp' } });
  expect((await user.battle(programs({ a: 'true' }))).fighters.a.end).toBe('exited');
  expect(readdirSync(user.tmp)).toEqual([]);
});

test.concurrent('--env reaches fighters and the verifier, and stays out of the record', async () => {
  const check = 'test "$TOKEN" = "$(echo 2222-tnelis | rev) x"';
  const battle = await new User().battle([
    ...programs({ a: `${check} && touch ok` }),
    '--env',
    'TOKEN=silent-2222 x',
    '--verify',
    `${check} -a -f ok`,
  ]);
  expect(battle.result.winner).toBe('a');
  expect(battle.everything()).not.toContain('silent-2222');
});

test.concurrent('--no-trace leaves ptrace to the fighter', async () => {
  const args = programs({ a: 'strace -o /dev/null true' });
  const [traced, free] = await Promise.all([new User().battle(args), new User().battle([...args, '--no-trace'])]);
  expect([traced.fighters.a.exit.code, free.fighters.a.exit.code]).toEqual([1, 0]);
});
