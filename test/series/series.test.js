import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { eventually } from '../support/eventually.js';
import { sendJson, standIn, vendorEnv } from '../support/upstream.js';
import { processesOf, programs, User } from '../support/user.js';
import { asker, launch, recordsIn, reportOf, SOLVER_AND_IDLER, touchScenario, verdictsIn } from './support.js';

const PATIENT = { timeout: 120_000 };

/** A user with a scenario, and the start of a command for a series on it. */
function setUp(files = touchScenario()) {
  const user = new User();
  const [scenarios, out] = [user.folder(files), user.path()];
  return { user, scenarios, out, series: ['series', scenarios, '--out', out] };
}

test('100 battles, killed three times on the way, end with exactly 100 results', async (t) => {
  const { user, out, series } = setUp({ 'task/instruction.md': '' });
  const args = [...series, '--verify', 'test -e done', ...SOLVER_AND_IDLER, '--rounds=50', '--jobs=4', '--json'];
  const verdicts = new Map();
  const verdictOf = (id) =>
    ['battle.json', 'result.json'].map((file) => readFileSync(join(out, 'battles', id, file), 'utf8'));
  for (const count of [10, 40, 70]) {
    const { child } = launch(user, args, t.onTestFinished);
    await eventually(() => verdictsIn(out).length, PATIENT).toBeGreaterThanOrEqual(count);
    child.kill('SIGKILL');
    expect((await child).signal).toBe('SIGKILL');
    for (const id of verdictsIn(out)) if (!verdicts.has(id)) verdicts.set(id, verdictOf(id));
  }
  const { exitCode, stdout } = await user.ptybout(args);

  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    battles: { planned: 100, judged: 100, void: 0, unplayed: 0 },
    pairs: [{ wins: 100, draws: 0, losses: 0, winner: 'a' }],
    fighters: [{ bySeat: [{ wins: 50 }, { wins: 50 }] }, { losses: 100 }],
  });
  expect(await reportOf(user, out)).toEqual(JSON.parse(stdout));
  expect(verdictsIn(out)).toHaveLength(100);
  expect(recordsIn(out, 'aside').length).toBeGreaterThan(0);
  for (const [id, verdict] of verdicts) expect(verdictOf(id)).toEqual(verdict);
  await eventually(() => [...readdirSync(user.tmp), ...processesOf(user)]).toEqual([]);
});

describe.concurrent('a series', () => {
  test('plays each pair on each scenario of a folder in both seats, and keeps their names as text', async () => {
    const { user, out, series } = setUp({ ...touchScenario('=1+1'), ...touchScenario('<b>'), 'notes/x': '' });
    const { exitCode, stdout } = await user.ptybout([...series, ...SOLVER_AND_IDLER, '-f', 'idle', '--rounds=1']);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^12\/12 {2}battles\/r1-s2-\dv\d · =1\+1/m);
    expect(stdout).toMatch(/rating.*\n {2}a +8 +0 +0 +100% \(16%–100%\) +\d+ \(/);

    const rows = parse((await user.ptybout(['report', out, '--csv'])).stdout, { columns: true });
    const seatings = ['a idle', 'idle a', 'a idle-2', 'idle-2 a', 'idle idle-2', 'idle-2 idle'];
    expect(rows.map((row) => `${row.scenario} ${row.fighter_1} ${row.fighter_2}`)).toEqual(
      ['<b>', "'=1+1"].flatMap((scenario) => seatings.map((seats) => `${scenario} ${seats}`)),
    );
    const { stdout: html } = await user.ptybout(['report', out, '--html']);
    expect(html).toContain('<td>&#60;b&#62;</td>');
    expect(html).not.toContain('<b>');
    expect(html.match(/<svg/g)).toHaveLength(4);
  });

  test('stops early once it is decided', async () => {
    const { user, series } = setUp({ 'task/instruction.md': '' });
    const options = ['--verify', 'test -e done', '--rounds=100', '--until-decided', '--jobs=1', '--json'];
    const { exitCode, stdout } = await user.ptybout([...series, ...SOLVER_AND_IDLER, ...options]);
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ test: 'sequential', battles: { judged: 16 }, pairs: [{ winner: 'a' }] });
  });

  test('resumes only as it began, and takes more rounds by the sequential test', async () => {
    const { user, scenarios, out, series } = setUp();
    const run = (...args) => user.ptybout([...series, '--rounds=1', ...args]);
    const refuses = async (args, message) =>
      expect(await run(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
    await run(...SOLVER_AND_IDLER);

    await refuses(['-f', 'a=cmd:true', '-f', 'idle'], 'the fighter a has changed');
    await refuses(['-f', 'b=cmd:touch done', '-f', 'idle'], 'the fighter a is missing and the fighter b is new');
    await refuses([...SOLVER_AND_IDLER, '--time=9'], 'the scenario task has changed');
    await refuses([...SOLVER_AND_IDLER, '--env=A=1'], '--env is new');
    const script = join(scenarios, 'task/tests/test.sh');
    const original = readFileSync(script);
    appendFileSync(script, '# edited');
    await refuses(SOLVER_AND_IDLER, 'the scenario task has changed');
    writeFileSync(script, original);

    expect((await run('-f', 'idle', '-f', 'a=cmd:touch done', '--rounds=2')).stdout).toContain('resuming at 2/4');
    expect(await reportOf(user, out)).toMatchObject({ test: 'sequential', fighters: [{ name: 'a', wins: 4 }, {}] });
    await refuses(SOLVER_AND_IDLER, 'Give --rounds at least as many');
  });

  test('keeps a second one out of its folder, and counts no battle that Ctrl-C cut short', async (t) => {
    const { user, out, series } = setUp();
    const gate = user.folder();
    const args = [...series, ...programs({ a: 'until [ -e /gate/open ]; do sleep .05; done; touch done', b: 'true' })];
    args.push('--rounds=1', '--mount', `${gate}:/gate`);
    const { child } = launch(user, args, t.onTestFinished);
    await eventually(() => existsSync(join(out, 'battles/r1-s1-1v2/battle.json')), PATIENT).toBe(true);
    expect(await user.ptybout(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('already running') });
    child.kill('SIGINT');
    expect(await child).toMatchObject({ exitCode: 130, stderr: expect.stringContaining('same command to resume') });
    expect(recordsIn(out, 'battles')).toEqual([]);

    writeFileSync(join(gate, 'open'), '');
    expect((await user.ptybout(args)).exitCode).toBe(0);
    expect(await reportOf(user, out)).toMatchObject({ pairs: [{ wins: 2, draws: 0, losses: 0 }], voids: [] });
  });

  test('plays a battle again whose record a crash cut short after its verdict', async () => {
    const { user, out, series } = setUp();
    const args = [...series, ...SOLVER_AND_IDLER, '--rounds=1'];
    await user.ptybout(args);
    rmSync(join(out, 'battles/r1-s1-1v2/result.json'));
    await user.ptybout(args);
    expect([verdictsIn(out).length, recordsIn(out, 'aside')]).toEqual([2, ['r1-s1-1v2.1']]);
    expect((await reportOf(user, out)).pairs).toMatchObject([{ wins: 2 }]);
  });

  test('stops when a scenario is edited while it runs', async (t) => {
    const { user, scenarios, out, series } = setUp();
    const { child } = launch(user, [...series, ...SOLVER_AND_IDLER, '--rounds=500', '--jobs=1'], t.onTestFinished);
    await eventually(() => verdictsIn(out).length, PATIENT).toBeGreaterThan(0);
    appendFileSync(join(scenarios, 'task/instruction.md'), 'And more.');
    expect(await child).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('task has changed since') });
  });

  test('retries a void battle, and never counts it as a loss', async (t) => {
    const { user, out, series } = setUp();
    const { url } = await standIn((to) => sendJson(to, 500, {}, { 'x-should-retry': 'false' }), t.onTestFinished);
    const args = [...series, ...asker(user), '-f', 'idle', '--rounds=1', '--backoff=10ms'];
    const run = (retries) => user.ptybout([...args, `--retries=${retries}`], { env: vendorEnv(url) });
    expect(await run(1)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('2 battles stayed void') });
    expect(recordsIn(out, 'aside')).toEqual(['r1-s1-1v2.1', 'r1-s1-1v2.2', 'r1-s1-2v1.1', 'r1-s1-2v1.2']);
    expect((await run(2)).stdout).toMatch(/^ {2}6 +aside\/\S+ +asker: its model API .* answered 500/m);
    const none = { wins: 0, draws: 0, losses: 0 };
    expect(await reportOf(user, out)).toMatchObject({ battles: { judged: 0, void: 2 }, fighters: [none, none] });
  });

  test('stops at once for a bad key, which uses up no retry', async (t) => {
    const { user, out, series } = setUp();
    let status = 401;
    const { url, requests } = await standIn((to) => sendJson(to, status, {}), t.onTestFinished);
    const args = [...series, ...asker(user), '-f', 'idle', '--rounds=1', '--jobs=1', '--retries=0'];
    const run = () => user.ptybout(args, { env: vendorEnv(url) });
    expect(await run()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Check ANTHROPIC_API_KEY') });
    expect(requests).toHaveLength(1);
    status = 200;
    expect((await run()).exitCode).toBe(0);
    expect((await reportOf(user, out)).battles).toMatchObject({ judged: 2, void: 0 });
  });

  test('stops when battle after battle stays void, for whatever cause', async () => {
    const { user, out, series } = setUp({ 'task/instruction.md': '', 'task/tests/test.sh': 'true' });
    const { exitCode, stderr } = await user.ptybout([...series, ...SOLVER_AND_IDLER, '--retries=0', '--jobs=1']);
    expect([exitCode, recordsIn(out, 'aside').length]).toEqual([1, 6]);
    expect(stderr).toContain('the verifier scored no workspace');
  });

  test('stops in mid-battle when its budget is spent, and says everywhere that it is scripted', async () => {
    const { user, out, series } = setUp();
    const args = [...series, ...asker(user, [{ say: 'Hello.' }], 'sleep 600'), '-f', 'idle', '--budget=5tokens'];
    const first = await user.ptybout([...args, '--jobs=1']);
    expect(first).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('the budget is spent') });
    await user.ptybout(args);
    expect(recordsIn(out, 'aside')).toEqual(['r1-s1-1v2.1']);

    const reports = await Promise.all(['--html', '--csv'].map((format) => user.ptybout(['report', out, format])));
    for (const { stdout } of [first, reports[0]]) expect(stdout).toContain('not a comparison of models');
    expect(parse(reports[1].stdout, { columns: true })).toMatchObject([{ scripted: 'true', counted: 'false' }]);
    expect((await reportOf(user, out)).scripted).toBe(true);
  });

  test('runs the real agents', async () => {
    const { user, series } = setUp();
    const agents = user.scripted({ claude: [{ run: 'touch done' }, { say: 'Done.' }], codex: [{ say: 'No.' }] });
    const { stdout } = await user.ptybout([...series, ...agents, '--rounds=1', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ scripted: true, pairs: [{ wins: 2, winner: null }], voids: [] });
  });
});

test.concurrent.for([
  [['-f', 'idle'], 'at least two fighters'],
  [['-f', 'a=idle', '-f', 'A=idle'], 'two fighters are named "A"'],
  [['-f', 'oracle', '-f', 'idle'], 'has none'],
  [[], 'needs an API key'],
  [[...SOLVER_AND_IDLER, '--rounds=1.5'], 'whole number from 1'],
  [[...SOLVER_AND_IDLER, '--script=a=x'], 'no agent is named "a"'],
  [[...SOLVER_AND_IDLER, '--mount=..:/mnt/all'], 'records of earlier battles'],
  [[...SOLVER_AND_IDLER, '--out=.'], 'holds no series'],
  [[...SOLVER_AND_IDLER, '--queue=http://u:secret@localhost'], 'write --queue as redis://'],
  [[...SOLVER_AND_IDLER, '--queue=redis://localhost', '--env=A=secret'], 'carries no secrets'],
])('%j is refused, and nothing is written', async ([args, message]) => {
  const { user, out, series } = setUp();
  const { exitCode, stderr } = await user.ptybout([...series, ...args]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/secret\b/);
  expect([exitCode, existsSync(out)]).toEqual([2, false]);
});
