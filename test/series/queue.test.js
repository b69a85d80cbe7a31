import { existsSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Queue } from 'bullmq';
import fc from 'fast-check';
import { Redis } from 'ioredis';
import { beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { parseCount } from '../../src/cli/series-commands.ts';
import { parseQueue } from '../../src/cli/series-queue.ts';
import { InputError } from '../../src/input/error.ts';
import { packScenario, parseOrder } from '../../src/series/queue/order.ts';
import { parcelSchema, unpack } from '../../src/series/queue/parcel.ts';
import { eventually } from '../support/eventually.js';
import { freePort, installRedis, serveRedis } from '../support/redis.js';
import { KEYS, sendJson, standIn, vendorEnv } from '../support/upstream.js';
import { User } from '../support/user.js';
import { asker, launch, recordsIn, reportOf, SOLVER_AND_IDLER, touchScenario, verdictsIn } from './support.js';

const PATIENT = { timeout: 90_000 };
const file = (path, text = '') => ({ is: 'file', path, data: gzipSync(text).toString('base64'), runs: false });

beforeAll(installRedis);

/** A Redis of this test's own, a series for it, and workers that each have their own home. */
async function setUp({ onTestFinished }) {
  const user = new User();
  const [url, out] = [await serveRedis(user, onTestFinished), user.path()];
  const start = (who, args, options) => launch(who, [...args, '--queue', url], onTestFinished, options);
  const scenario = user.folder(touchScenario());
  return {
    user,
    url,
    out,
    series: (...args) => start(user, ['series', scenario, '--out', out, ...args]),
    worker: (env, ...args) => start(new User(), ['worker', '--jobs=1', ...args], { env }),
    /** Every command that has changed the database. */
    written: () => user.shell(user.home, 'cat appendonly*/*.aof'),
  };
}

/** A model API that answers only when it is told to, so that a battle lasts for as long as a test needs. */
async function heldApi({ onTestFinished }) {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const api = await standIn((response) => answered.then(() => sendJson(response, 200, {})), onTestFinished);
  const asked = (count) => eventually(() => api.requests.length, PATIENT).toBe(count);
  return { ...api, answer, asked, env: vendorEnv(api.url) };
}

describe.concurrent('on a queue', () => {
  test('a series outlives a worker that is killed in mid-battle, and its records replay', async (t) => {
    const { user, out, series, worker, written } = await setUp(t);
    const api = await heldApi(t);
    const { child } = series(...asker(user), '-f', 'idle', '--rounds=2', '--limit=memory=1G', '--json');
    const doomed = worker(api.env, '--lease=5s');
    await api.asked(1);
    const survivor = worker(api.env);
    await api.asked(2);
    doomed.child.kill('SIGKILL');
    await doomed.child;
    api.answer();

    const { exitCode, stdout } = await child;
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ battles: { judged: 4, void: 0 }, pairs: [{ wins: 4 }] });
    expect(api.requests).toHaveLength(5);
    expect(survivor.output).toContain(/\S+: begun/.exec(doomed.output)[0]);
    for (const id of verdictsIn(out)) {
      const record = join(out, 'battles', id);
      expect((await user.ptybout(['replay', record])).stdout).toContain('asker wins on score');
      expect(readFileSync(join(record, 'asker.patch'), 'utf8')).toContain('done');
    }
    expect((await user.ptybout(['screen', join(out, 'battles/r1-s1-1v2'), 'asker'])).stdout).toContain('{}');
    expect(api.requests[0].headers['x-api-key']).toBe(KEYS.ANTHROPIC_API_KEY);
    expect(written()).toContain('instruction.md');
    expect(written()).not.toContain(KEYS.ANTHROPIC_API_KEY);
  });

  test('a battle in which two workers die is void, and is not run a third time', async (t) => {
    const { user, series, worker } = await setUp(t);
    const api = await heldApi(t);
    const { child } = series(...asker(user), '-f', 'idle', '--rounds=1', '--jobs=1', '--json');
    for (const count of [1, 2]) {
      const doomed = worker(api.env, '--lease=5s');
      await api.asked(count);
      doomed.child.kill('SIGKILL');
      await doomed.child;
    }
    api.answer();
    worker(api.env);
    expect(JSON.parse((await child).stdout)).toMatchObject({
      battles: { judged: 1, void: 1 },
      voids: [{ reason: expect.stringContaining('two workers died') }],
    });
    expect(api.requests).toHaveLength(3);
  });

  test.for([1, 2])('what %i dead workers spent is in the total', async (deaths, t) => {
    const { user, url, out, series, worker } = await setUp(t);
    const redis = new Redis(url);
    t.onTestFinished(() => redis.disconnect());
    const queue = new Queue('ptybout', { connection: redis });
    const reported = async () => (await queue.getActive())[0]?.progress.usage?.output;
    const usage = { input_tokens: 0, output_tokens: 100 };
    let requests = 0;
    // The doomed battles are told to wait, once they have been paid for.
    const reply = () => ({
      type: 'message',
      usage,
      content: [{ type: 'text', text: ++requests > deaths ? 'go' : 'wait' }],
    });
    const env = vendorEnv((await standIn((response) => sendJson(response, 200, reply()), t.onTestFinished)).url);
    const fighter = asker(user, undefined, 'grep -q wait reply && sleep 600; touch done');
    const { child } = series(...fighter, '-f', 'idle', '--rounds=1', '--jobs=1');
    for (let count = 1; count <= deaths; count++) {
      const doomed = worker(env, '--lease=5s');
      await eventually(reported, PATIENT).toBe(100 * count);
      doomed.child.kill('SIGKILL');
    }
    worker(env);
    await child;
    expect([requests, (await reportOf(user, out)).spent.output]).toEqual([3, 300]);
  });

  test('Ctrl-C calls a battle back from its worker, and after a crash a battle is not paid for twice', async (t) => {
    const { user, out, series, worker } = await setUp(t);
    const api = await heldApi(t);
    const args = [...asker(user), '-f', 'idle', '--rounds=1'];
    const working = worker(api.env);
    const interrupted = series(...args).child;
    await api.asked(1);
    interrupted.kill('SIGINT');
    expect((await interrupted).exitCode).toBe(130);
    await eventually(() => working.output, PATIENT).toContain(': aborted');

    const crashed = series(...args).child;
    await api.asked(2);
    crashed.kill('SIGKILL');
    await crashed;
    api.answer();
    expect((await series(...args).child).exitCode).toBe(0);
    expect([recordsIn(out, 'aside'), api.requests.length]).toEqual([['r1-s1-1v2.1'], 3]);
    expect((await reportOf(user, out)).battles.judged).toBe(2);
    working.child.kill('SIGTERM');
    expect((await working.child).exitCode).toBe(130);
  });

  test('a worker that has no key, or does not grant a host, stops the series and says why', async (t) => {
    const { user, series, worker } = await setUp(t);
    worker();
    const stopped = (why) => ({ exitCode: 1, stderr: expect.stringMatching(why) });
    expect(await series(...asker(user), '-f', 'idle').child).toMatchObject(stopped(/worker .* needs an API key/));
    const asking = series(...SOLVER_AND_IDLER, '--allow-host=example.invalid', '--out', user.path());
    expect(await asking.child).toMatchObject(stopped('start the worker with --allow-host example.invalid'));
  });

  test("a job gets at none of a worker's files", async (t) => {
    const { user, url, worker } = await setUp(t);
    const own = user.folder({ 'own.toml': 'command = "echo private"', 'CLAUDE.md': 'private' });
    const redis = new Redis(url);
    const queue = new Queue('ptybout', { connection: redis });
    t.onTestFinished(() => redis.disconnect());
    worker();

    const task = file('instruction.md');
    const replyTo = async ({ files = [task], name = 'task', source = { spec: 'idle' }, options = {} }) => {
      const fighters = ['a', 'b'].map((fighter) => ({ name: fighter, source }));
      const { id } = await queue.add('battle', {
        ptybout: manifest.version,
        scenario: { name, files },
        fighters,
        options,
      });
      await eventually(() => queue.getJobState(id), PATIENT).toBe('completed');
      return (await queue.getJob(id)).returnvalue;
    };
    const link = (path) => ({ is: 'link', path, target: own });
    for (const order of [
      { options: { mount: [own] } },
      { options: { promptFile: join(own, 'CLAUDE.md') } },
      { source: { spec: join(own, 'own.toml') } },
      { source: { toml: `agent = "claude"\nsettings = "${own}"` } },
      { source: { toml: `agent = "claude"\nbinary = "${own}/own.toml"` } },
      { source: { toml: `agent = "claude" # \rsettings = "${own}"` } },
      { source: { toml: 'command = "true"\nenv.A = "a\\u0000b"' } },
      { files: [task, link('workspace')] },
      { files: [task, link('tests/more')] },
      { files: [task, file('workspace/../../x')] },
      { files: [task, file('environment/Dockerfile')] },
      { name: '..' },
    ]) {
      expect((await replyTo(order)).refusal).toContain('not a job that a worker may run');
    }
    expect((await replyTo({ source: { toml: 'command = "true"\npackage = "x@1.0.0"' } })).refusal).toContain(
      '--allow-package',
    );

    const refusalOf = async (toml) => (await replyTo({ files: [task, file('task.toml', toml)] })).refusal;
    expect(await refusalOf('environment.docker_image = "private"')).toContain('--allow-image private');
    expect(await refusalOf('verifier.env.A = "a\\u0000b"')).toContain('NUL');

    const { record } = await replyTo({ files: [task, link('workspace/l')], source: { spec: 'cmd:cat l/CLAUDE.md' } });
    const folder = user.path();
    unpack(record, folder);
    expect(readFileSync(join(folder, 'a.out'), 'utf8')).toContain('No such file');
  });

  test('only --queue loads the queue libraries', async () => {
    const user = new User({ env: { NODE_DEBUG: 'esm' } });
    const series = ['series', user.folder(touchScenario()), ...SOLVER_AND_IDLER, '--rounds=1', '--out', user.path()];
    const run = async (...args) => {
      const { exitCode, stderr } = await user.ptybout([...series, ...args]);
      return [exitCode, /bullmq|ioredis/.test(stderr)];
    };
    expect(await run()).toEqual([0, false]);
    expect(await run(`--queue=redis://127.0.0.1:${await freePort()}`)).toEqual([2, true]);
  });

  test('a queue that is not there is named, and its password is not', async () => {
    const port = await freePort();
    const { exitCode, stderr } = await new User().ptybout(['worker', `--queue=redis://:hush@127.0.0.1:${port}`]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`cannot use the queue at 127.0.0.1:${port}`)]);
    expect(stderr).not.toContain('hush');
  });
});

test("a scenario travels with its modes and its workspace's links, and without what else is in its folder", () => {
  const user = new User();
  const from = user.folder({ ...touchScenario('.'), '.env': 'secret', 'workspace/é/x': 'x' });
  writeFileSync(join(from, 'elsewhere'), 'followed');
  symlinkSync('../elsewhere', join(from, 'tests/link'));
  symlinkSync('é/x', join(from, 'workspace/link'));
  const to = user.path();
  unpack(packScenario(from), to);
  expect(readdirSync(to)).toEqual(['instruction.md', 'tests', 'workspace']);
  expect(readFileSync(join(to, 'tests/link'), 'utf8')).toBe('followed');
  expect(readlinkSync(join(to, 'workspace/link'))).toBe('é/x');
  expect(statSync(join(to, 'tests/test.sh')).mode & 0o100).toBeTruthy();
});

test('no parcel writes outside its folder', () => {
  const user = new User();
  const path = fc
    .array(fc.constantFrom('a', 'a', 'a', 'b', '..', ''), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join('/'));
  const entry = fc.oneof(
    path.map((path) => file(path)),
    fc.record({ is: fc.constant('folder'), path }, { noNullPrototype: true }),
    fc.record({ is: fc.constant('link'), path, target: fc.constantFrom('..', '../b') }, { noNullPrototype: true }),
  );
  let unpacked = 0;
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 3 }), (entries) => {
      const outer = user.folder();
      try {
        unpack(parcelSchema.parse(entries), join(outer, 'inner'));
        unpacked++;
      } catch {
        // To refuse is as good.
      }
      expect(readdirSync(outer)).toEqual(existsSync(join(outer, 'inner')) ? ['inner'] : []);
    }),
    { examples: [[[{ is: 'link', path: 'a', target: '..' }, file('a/b')]]] },
  );
  expect(unpacked).toBeGreaterThan(50);
});

test('whatever is not an order, a queue or a count is refused in words', () => {
  fc.assert(fc.property(fc.jsonValue(), (value) => void expect(() => parseOrder(value)).toThrow(InputError)));
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.webUrl()), (text) => void expect(() => parseQueue(text)).toThrow(InputError)),
  );
  fc.assert(
    fc.property(
      fc.domain(),
      fc.nat(65_535),
      (host, port) => parseQueue(` redis://u:p@${host}:${port}/2 `).host === `${host}:${port}`,
    ),
  );
  fc.assert(
    fc.property(fc.oneof(fc.integer({ min: -5, max: 15 }), fc.double()), (number) => {
      const parse = () => parseCount(1, 9)(String(number));
      if (Number.isInteger(number) && number >= 1 && number <= 9) expect(parse()).toBe(number);
      else expect(parse).toThrow('from 1 to 9');
    }),
  );
});
