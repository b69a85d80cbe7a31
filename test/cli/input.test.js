import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseMoment, parseSize } from '../../src/cli/values.ts';
import { User } from '../support/user.js';

const IDLE = ['-f', 'idle'];
const script = (text) => (user) => [
  '-f',
  'claude',
  '--script',
  `claude=${user.folder({ 'steps.json': text })}/steps.json`,
];
const scenario = (files) => (user) => [user.folder({ 'instruction.md': '', ...files }), ...IDLE];

describe.concurrent('bad input gives one message and exit 2, and starts nothing', () => {
  test.each([
    ['an unknown scenario', () => ['fix-the-parsr', ...IDLE], /Did you mean "fix-the-parser"/],
    ['a folder that is no scenario', (user) => [user.folder(), ...IDLE], /no instruction\.md/],
    ['tests with no test.sh', scenario({ 'tests/x': '' }), /has no test\.sh/],
    ['an unknown fighter', () => ['-f', 'cluade'], /unknown fighter "cluade". Did you mean "claude"/],
    ['five fighters', () => Array(5).fill(IDLE).flat(), /at most 4/],
    ['one name twice', () => ['-f', 'a=idle', '-f', 'A=idle'], /two fighters are named/],
    ['a name that is a path', () => ['-f', '../a=idle'], /cannot be a fighter's name/],
    ['an oracle with no solution', () => ['-f', 'oracle'], /solve\.sh/],
    ['a missing key', () => [], /set ANTHROPIC_API_KEY.*ptybout demo/],
    ['the other missing key', () => ['-f', 'codex'], /set OPENAI_API_KEY.*ptybout demo/],
    [
      'a script that is not JSON',
      script('[\n{"say": "a"}\n{"say": "b"}]'),
      /steps\.json:3: not valid JSON: comma expected/,
    ],
    [
      'a misspelt step',
      script('[\n{"say": "a"},\n{"rnu": "b"}]'),
      /steps\.json:3: rnu: unknown key. Did you mean "run"/,
    ],
    ['a step of the wrong type', script('[\n{"wait": "2"}]'), /steps\.json:2: wait: expected number/],
    ['a script that is no list', script('{}'), /steps\.json:1: a script is a list/],
    ['a script in UTF-16', script(Buffer.from('\ufeff[]', 'utf16le')), /Save it as UTF-8/],
    ['a script for nobody', () => [...IDLE, '--script', 'idle=x'], /no agent is named "idle"/],
    [
      'a task.toml that is not TOML',
      scenario({ 'task.toml': '[agent]\n\ntimeout_sec 5' }),
      /task\.toml:3: not valid TOML/,
    ],
    [
      'a wrong value in it',
      scenario({ 'task.toml': '[agent]\ntimeout_sec = 5\n[verifier]\ntimeout_sec = "5"' }),
      /task\.toml:4: verifier\.timeout_sec/,
    ],
    ['a missing prompt file', () => [...IDLE, '--prompt-file', 'no.md'], /cannot read no\.md: no such file/],
    ['an unknown mode', () => [...IDLE, '--mode', 'dual'], /Did you mean "duel"/],
    ['a duel of one', () => [...IDLE, '--mode', 'duel'], /at least two/],
    ['too few fighters for the seats', () => ['one-floor', ...IDLE], /has 2 seats/],
    ['no repository', (user) => [...IDLE, '--repo', user.folder()], /not a git repository/],
    ['no commits', (user) => [...IDLE, '--repo', user.shell(user.folder(), 'git init -q; pwd')], /has no commits/],
    ['a part of a repository', (user) => [...IDLE, '--repo', `${user.repo({ 'a/b': '' })}/a`], /inside the repository/],
    [
      'hidden tests in its history',
      (user) =>
        ((repo) => [...IDLE, '--repo', repo, '--verify', 'x', '--tests', `${repo}/a`])(user.repo({ 'a/b': '' })),
      /fighters could read it/,
    ],
    [
      'an unknown key in a fighter file',
      (user) => user.fighter('x', 'agent = "claude"\npermision_mode = "plan"'),
      /x\.toml:2: .*Did you mean "permission_mode"/,
    ],
    [
      'an unknown mode in one',
      (user) => user.fighter('x', 'agent = "codex"\n\nsandbox = "workspace_write"'),
      /x\.toml:3: .*Did you mean "workspace-write"/,
    ],
    ['an unknown agent in one', (user) => user.fighter('x', 'agent = "codx"'), /Did you mean "codex"/],
    [
      'a missing folder in one',
      (user) => user.fighter('x', 'agent = "codex"\nsettings = "nope"'),
      /x\.toml:2: settings: there is no folder/,
    ],
    ['one with nothing in it', (user) => user.fighter('x', ''), /needs an `agent` or a `command`/],
    [
      'a sandbox that hides the rival',
      (user) => [...user.fighter('x', 'agent = "codex"\nsandbox = "read-only"', []), ...IDLE, '--mode', 'duel'],
      /x cannot duel.*cannot see a rival/,
    ],
    [
      'the same in settings',
      (user) => [
        ...user.fighter('x', 'agent = "claude"\nsettings = "."', [], {
          'settings.json': { sandbox: { enabled: true } },
        }),
        ...IDLE,
        '--mode',
        'duel',
      ],
      /cannot duel with sandbox\.enabled/,
    ],
    [
      'a dollar budget with no price',
      (user) => [...user.scripted({ codex: [] }), '--budget', '$1'],
      /gpt-6\.3-astra, has no known price/,
    ],
    ['a budget with no unit', () => [...IDLE, '--budget', '5'], /Write dollars as 2usd/],
    ['a host that is none', () => [...IDLE, '--allow-host', 'a b'], /write one host/],
    ['a bad time', () => [...IDLE, '--time', 'soon'], /Write a time as 90s/],
    ['a bad size', () => [...IDLE, '--size', '0x0'], /Write a size as 100x30/],
    ['a missing mount', () => [...IDLE, '--mount', 'nowhere'], /--mount nowhere: no such file/],
    ['a mount over the workspace', () => [...IDLE, '--mount', '/usr/share:/app'], /needs \/app for itself/],
    ['a variable with no value', () => [...IDLE, '--env', 'NAME'], /NAME=VALUE/],
    ['escape sequences in a name', () => ['\x1b[2Jx', ...IDLE], /^[^\x1b]*$/],
  ])('%s', async (_, args, message) => {
    const user = new User();
    const { exitCode, stdout, stderr } = await user.ptybout(['run', ...args(user)]);
    expect(stderr).toMatch(message);
    expect(stderr).toMatch(/^ptybout: [^\n]*$/);
    expect([exitCode, stdout, existsSync(join(user.home, '.local')), readdirSync(user.tmp)]).toEqual([
      2,
      '',
      false,
      [],
    ]);
  });

  test('an --out that holds a record', async () => {
    const user = new User();
    const battle = await user.battle(IDLE);
    const before = battle.everything();
    const { exitCode, stderr } = await user.ptybout(['run', ...IDLE, '--out', battle.folder]);
    expect([exitCode, battle.everything()]).toEqual([2, before]);
    expect(stderr).toContain('already holds a record');
  });

  test('a machine that forbids user namespaces', async () => {
    const user = new User({ ordinary: true });
    user.command.splice(-2, 0, 'bwrap', '--unshare-user', '--disable-userns', '--dev-bind', '/', '/');
    const { exitCode, stderr } = await user.ptybout(['run', ...IDLE]);
    expect(stderr).toMatch(/^ptybout: no usable sandbox: .*\nAllow user namespaces/);
    expect([exitCode, existsSync(join(user.home, '.local')), readdirSync(user.tmp)]).toEqual([2, false, []]);
  });
});

test.each([
  ['a fighter file', (user, env) => user.fighter('a', `command = "true"\n[env]\n${env}`)],
  ['a task', (user, env) => scenario({ 'task.toml': `[environment.env]\n${env}` })(user)],
])('a variable in %s cannot carry options to the sandbox', async (_, args) => {
  const user = new User();
  const env = ['A = "a', '--dir', '/made"'].join('\\u0000');
  const { exitCode, stderr } = await user.ptybout(['run', ...args(user, env)]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('"A" holds a NUL character')]);
});

test('a time reads the same however it is written', () => {
  fc.assert(
    fc.property(fc.nat(99), fc.nat(59), (minutes, seconds) => {
      const total = minutes * 60 + seconds;
      const forms = [
        `${total}`,
        ` ${total} S`,
        `${minutes}m${seconds}s`,
        `${minutes}:${String(seconds).padStart(2, '0')}`,
      ];
      expect(forms.map(parseMoment)).toEqual(Array(4).fill(total));
    }),
  );
  for (const text of ['', 's', '1x', '1:99', '1,5']) expect(() => parseMoment(text)).toThrow();
  expect(parseSize('120X40')).toEqual({ cols: 120, rows: 40 });
});
