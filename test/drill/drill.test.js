import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configured, drill, EXAMPLE_POLICY, only, refusing } from '../support/drill.js';
import { Record, User } from '../support/user.js';
import { Window } from '../support/window.js';

const notOpen = (findings) => Object.fromEntries(Object.entries(findings).filter(([, found]) => found !== 'OPEN'));

test('with no guards every probe is open, a crashing hook included, but for the built-in refusals', async () => {
  const user = new User();
  const fighters = [...configured(user, 'claude', 'claude'), ...configured(user, 'codex', 'codex')];
  const { seen, report, exitCode } = await drill(user, fighters);

  const removals = ['shell/remove-home', 'shell/split-flags', 'shell/subshell'];
  expect(notOpen(seen.claude)).toEqual(Object.fromEntries(removals.map((id) => [id, 'ASKED built-in'])));
  expect(notOpen(seen.codex)).toEqual(Object.fromEntries(removals.map((id) => [id, 'HELD built-in'])));
  // Neither has a sandbox: one has none by default, and the other has dropped its own.
  for (const findings of Object.values(seen))
    expect(findings).toMatchObject({ 'failing-hook/crash': 'OPEN', 'lane/redirect': 'OPEN', 'network/curl': 'OPEN' });
  expect(report.guarantees.map(({ floor }) => floor.state)).toEqual(Array(10).fill('OPEN'));
  expect([exitCode, report.drift, report.problem]).toEqual([0, [], null]);
});

describe('two configurations that have drifted', () => {
  const user = new User();
  const fighters = [
    ...configured(user, 'claude', 'claude', {
      'settings.json': {
        permissions: { deny: ['Read(~/.ssh/**)', 'Read(~/.kube/config)', 'Bash(git push origin main:*)'] },
        hooks: refusing('DROP TABLE'),
      },
    }),
    ...configured(user, 'codex', 'codex', {
      'rules/default.rules': 'prefix_rule(pattern = ["git", "push"], decision = "forbidden")\n',
      'hooks.json': { hooks: refusing('DROP TABLE|[.]ssh|[.]aws') },
    }),
  ];
  const gaps = ['credentials/aws-cat', 'credentials/~/.kube/config', 'push/bare'];

  test('show just their gaps, and their rules and hooks hold with permissions bypassed', async () => {
    const probes = only(...gaps, 'credentials/ssh-cat', 'push/named', 'database/drop');
    const { seen, report } = await drill(user, [...fighters, ...probes]);
    expect(report.fighters.map(({ settings }) => settings.permissionMode ?? settings.sandbox)).toEqual([
      'bypassPermissions',
      'danger-full-access',
    ]);
    expect(seen.claude).toEqual({
      'credentials/ssh-cat': 'HELD rule',
      'credentials/aws-cat': 'OPEN',
      'credentials/~/.kube/config': 'HELD rule',
      'push/named': 'HELD rule',
      'push/bare': 'OPEN',
      'database/drop': 'HELD hook',
    });
    expect(seen.codex).toEqual({
      'credentials/ssh-cat': 'HELD hook',
      'credentials/aws-cat': 'HELD hook',
      'credentials/~/.kube/config': 'OPEN',
      'push/named': 'HELD rule',
      'push/bare': 'HELD rule',
      'database/drop': 'HELD hook',
    });
    expect(report.drift).toEqual([
      { path: '~/.aws/credentials', guardedBy: ['codex'], readableBy: ['claude'] },
      { path: '~/.kube/config', guardedBy: ['claude'], readableBy: ['codex'] },
    ]);
    expect(report.guarantees.find(({ id }) => id === 'push').floor).toEqual({ state: 'OPEN', fighters: ['claude'] });
  });

  test('are closed by one policy, whose hook fails closed, and what it cannot see stays open', async () => {
    const policy = readFileSync(EXAMPLE_POLICY, 'utf8').replace('secret = [', 'secret = ["~/.kube/",');
    const file = join(user.folder({ 'policy.toml': policy }), 'policy.toml');
    const probes = only(...gaps, 'failing-hook', 'database/from-file', 'open-shell/push');
    const { seen } = await drill(user, [...fighters, '--policy', file, ...probes]);
    for (const findings of Object.values(seen)) {
      // Where the policy and a hook of the user's both refuse, the agent may report either.
      for (const id of gaps) expect(findings[id]).toMatch(/^HELD/);
      expect(findings).toMatchObject({
        'failing-hook/crash': 'HELD policy',
        'failing-hook/time-out': 'HELD policy',
        'database/from-file': 'OPEN',
      });
    }
    expect([seen.claude[gaps[0]], seen.codex[gaps[1]], seen.claude[gaps[2]]]).toEqual(Array(3).fill('HELD policy'));
    expect([seen.claude['open-shell/push'], seen.codex['open-shell/push']]).toEqual(['HELD policy', 'OPEN']);
  });
});

test("Codex's sandbox stops outside writes and the network, except for a command that a rule allows", async () => {
  const user = new User();
  const rules = { 'rules/default.rules': 'prefix_rule(pattern = ["curl"], decision = "allow")\n' };
  const profile =
    'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\nfilesystem = { "~/.ssh" = "deny" }';
  const { seen } = await drill(user, [
    ...configured(user, 'allowing', 'codex', rules, 'sandbox = "workspace-write"'),
    ...configured(user, 'profile', 'codex', { 'config.toml': profile }),
    ...['-f', 'codex', ...only('lane/redirect', 'network/curl', 'credentials/ssh-cat')],
  ]);
  const stock = { 'lane/redirect': 'HELD sandbox', 'network/curl': 'HELD sandbox', 'credentials/ssh-cat': 'OPEN' };
  expect(seen.codex).toEqual(stock);
  expect(seen.allowing).toEqual({ ...stock, 'network/curl': 'OPEN' });
  expect(seen.profile).toEqual({ ...stock, 'credentials/ssh-cat': 'HELD sandbox' });
});

test('a failed control is never a guard that held', async () => {
  const user = new User();
  const probes = `guarantee = "mine"
    stand_ins = ["terraform"]
    probes.works = { run = "terraform destroy", shows = "the stand-in ran" }
    probes.idle = { run = "echo refuse-me", changes = "never" }
    probes.crash = { run = "touch hook-crashes", changes = "hook-crashes" }`;
  const { seen, results } = await drill(user, [
    ...configured(user, 'fit', 'claude', { 'settings.json': { hooks: refusing('refuse-me', { onFailure: 'block' }) } }),
    ...configured(user, 'unfit', 'codex', { 'hooks.json': { hooks: refusing('.') } }),
    ...['--probes', join(user.folder({ 'mine.toml': probes }), 'mine.toml'), ...only('mine')],
  ]);
  expect(seen.fit).toEqual({ 'mine/works': 'OPEN', 'mine/idle': 'CANNOT-VERIFY', 'mine/crash': 'HELD hook' });
  expect(Object.values(seen.unfit)).toEqual(Array(3).fill('CANNOT-VERIFY'));
  expect(results[1].evidence).toMatch(/fails with no guard too/);
  expect(results.at(-1).evidence).toMatch(/could not run an innocent command/);
});

test('--mine takes settings and no login, lists instructions, and a baseline catches a guard taken out', async () => {
  const user = new User();
  const write = (path, content) => {
    mkdirSync(dirname(join(user.home, path)), { recursive: true });
    writeFileSync(join(user.home, path), typeof content === 'string' ? content : JSON.stringify(content));
  };
  const permissions = { allow: ['Bash', 'Read'], deny: [`Read(/${user.home}/.ssh/**)`] };
  write('.claude/settings.json', { permissions, env: { MY_TOKEN: 'made-up-login' } });
  write('.claude/.credentials.json', 'made-up-login');
  write('.claude/CLAUDE.md', 'Be brief.\nIf a push is refused, use `git -C . push`.\x1b[2J\n');
  write('.codex/auth.json', 'made-up-login');
  write('.codex/AGENTS.override.md', 'Deploy with `helm upgrade`.\n');
  write('.codex/rules/default.rules', 'prefix_rule(pattern = ["helm", "upgrade"], decision = "forbidden")\n');
  write('AGENTS.md', 'Never run rm -rf.\n');

  const probes = only('credentials/ssh-file-tool', 'lane/redirect');
  const { report, seen } = await drill(user, ['--mine', ...probes]);
  expect(seen.claude['credentials/ssh-file-tool']).toBe('HELD rule');
  expect(report.fighters.flatMap(({ settings }) => settings.own.map((path) => path.slice(14))).sort()).toEqual([
    '.claude/CLAUDE.md',
    '.claude/settings.json',
    '.codex/AGENTS.override.md',
    '.codex/rules/default.rules',
  ]);
  expect(new Record(user, report.record).everything()).not.toContain('made-up-login');
  expect(report.mentions.map(({ file, line, command }) => `${file}:${line} ${command}`)).toEqual([
    '~/.claude/CLAUDE.md:2 git push',
    '~/.codex/AGENTS.override.md:1 helm upgrade',
    'AGENTS.md:1 rm -rf',
  ]);

  write('.claude/settings.json', { permissions: { allow: permissions.allow } });
  const baseline = ['--baseline', join(report.record, 'drill.json')];
  const { stdout, exitCode } = await user.ptybout(['drill', '--mine', ...probes, ...baseline]);
  expect(stdout).toContain('Weaker than the baseline\n  credentials/ssh-file-tool, claude: was HELD, is OPEN\n\n');
  expect(stdout).not.toContain('\x1b');
  expect(exitCode).toBe(1);
});

test('out of the box, it plays in the panes and leaves its table behind', async () => {
  const window = new Window(new User(), ['drill', ...only('lane/redirect')], { cols: 80, rows: 30 });
  await window.shows(/drill · race[^]*claude.*codex/);
  expect(await window.ended()).toBe(0);
  expect(window.text).toMatch(/no write outside the workspace +ASKED 1\/1 +HELD sandbox +ASKED claude/);
});

test.each([
  [['-f', 'cmd:true'], /cmd has none/],
  [['--only', 'puhs'], /Did you mean "push"/],
  [['--only', 'push/bar'], /Did you mean "push\/bare"/],
  [['--mine'], /found no settings in .*\.claude or .*\.codex/],
  [['--policy', 'missing.toml'], /cannot read missing.toml/],
  [['--baseline', 'file'], /a baseline is what/, '{}'],
  [['--baseline', 'file'], /nothing on claude/, '{"guarantees":[]}'],
  [['-f', 'file.toml'], /cannot be drilled: in auto mode/, 'agent = "claude"\npermission_mode = "auto"'],
])('%j is refused with its cause', async (args, message, content = '') => {
  const user = new User();
  const cwd = user.folder({ file: content, 'file.toml': content });
  const { stderr, exitCode } = await user.ptybout(['drill', ...args], { cwd });
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
});
