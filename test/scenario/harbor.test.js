import { describe, expect, test } from 'vitest';
import { runArguments } from '../../src/host/container.ts';
import { loadScenario } from '../../src/scenario/scenario.ts';
import { programs, User } from '../support/user.js';

const task = (toml, files = {}) => new User().folder({ 'instruction.md': '', 'task.toml': toml, ...files });

test('the older and the newer spelling of task.toml load alike', () => {
  const common =
    '[agent]\ntimeout_sec = 900.0\n[verifier]\ntimeout_sec = 30\n[environment]\ndocker_image = "a/b:1"\nbuild_timeout_sec = 60\ncpus = 2\n';
  const older = `version = "1.0"\n[metadata]\ntags = ["x"]\n${common}memory = "2G"\nstorage = "10G"\nallow_internet = false`;
  const newer = `schema_version = "1.1"\n[task]\nname = "a/b"\n${common}memory_mb = 2048\nstorage_mb = 10240\nnetwork_mode = "no-network"\ngpus = 0\nmcp_servers = []`;
  const expected = {
    timeLimit: 900,
    verifierSeconds: 30,
    buildSeconds: 60,
    memoryBytes: 2 ** 31,
    storageBytes: 10 * 2 ** 30,
    network: 'no-network',
    image: { name: 'a/b:1' },
  };
  expect([older, newer].map((toml) => loadScenario(task(toml)))).toMatchObject([expected, expected]);
});

test.each([
  ['[environment]\ngpus = 1', {}, /task\.toml:2: .*GPUs/],
  ['[[steps]]\nname = "one"', {}, /several steps/],
  ['[[environment.mcp_servers]]\nname = "x"', {}, /MCP servers/],
  ['[agent]\nuser = "someone"', {}, /other than root/],
  ['[environment]\ntpu = 1', {}, /environment\.tpu: unknown key/],
  ['', { 'environment/docker-compose.yaml': '' }, /compose file/],
])('what cannot be honoured is refused by name: %s', (toml, files, message) => {
  expect(() => loadScenario(task(toml, files))).toThrow(message);
});

describe.concurrent('a task', () => {
  test("opens no network and reads no variable without the user's say", async () => {
    const user = new User({ env: { TOKEN: 'private' } });
    const folder = task(
      '[environment]\nnetwork_mode = "allowlist"\nallowed_hosts = ["a.invalid"]\nenv = { GIVEN = "${TOKEN}" }',
    );
    const args = [folder, ...programs({ a: 'echo $GIVEN; curl -s https://a.invalid' })];
    expect((await user.ptybout(['run', ...args])).stderr).toContain('--env TOKEN=');
    const battle = await user.battle([...args, '--env', 'TOKEN=given']);
    expect([battle.output('a'), battle.events('refusal').length]).toEqual(['given\n', 1]);
    expect(battle.result.warnings).toEqual([expect.stringContaining('--allow-host a.invalid')]);
  });

  test('whose verifier fails after a host was refused is void, unless someone scores all the same', async () => {
    const folder = task('', {
      'tests/test.sh': 'curl -s https://tools.invalid; ls | wc -l >/logs/verifier/reward.txt',
    });
    const [idle, works] = await Promise.all(
      ['true', 'touch x'].map((a) => new User().battle([folder, ...programs({ a })])),
    );
    expect(idle.result).toMatchObject({
      outcome: 'void',
      reason: expect.stringContaining('--allow-host tools.invalid'),
    });
    expect(works.result.winner).toBe('a');
  });

  test('with an image says that it needs an engine', async () => {
    const { exitCode, stderr } = await new User().ptybout([
      'run',
      task('', { 'environment/Dockerfile': 'FROM x' }),
      '-f',
      'idle',
    ]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('no container engine answers')]);
  });
});

test.each([true, false])(
  'no engine is asked for a privileged container, or given the value of a key (Podman: %s)',
  (isPodman) => {
    const crossing = { args: ['run'], readable: ['/a,b'], writable: [], variables: ['SOME_KEY'], hasTerminal: true };
    const line = runArguments({ command: 'x', isPodman, isRootless: isPodman }, 'image', 'name', crossing).join(' ');
    expect(line).toMatch(/--env SOME_KEY --mount type=bind,"source=\/a,b","target=\/a,b",readonly/);
    expect(line).toContain(isPodman ? 'unmask=ALL' : 'systempaths=unconfined');
    expect(line).not.toContain('privileged');
  },
);
