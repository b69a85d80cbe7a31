import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { vendorEnv } from '../support/upstream.js';
import { User } from '../support/user.js';
import { bothVendors } from '../support/vendor.js';

const wrote = (battle, name) =>
  [...battle.text(`${name}.patch`).matchAll(/^diff --git a\/(\S+)/gm)].map(([, file]) => file);

describe('an agent from a fighter file', () => {
  test('runs in each of the permission modes of Claude Code', async () => {
    const user = new User();
    const steps = [{ run: 'touch edit' }, { run: 'node -e \'fs.writeFileSync("program", "")\'' }];
    const run = (modes) =>
      user.battle([
        ...modes.flatMap((mode) => user.fighter(mode, `agent = "claude"\npermission_mode = "${mode}"`, steps)),
        '--time',
        '8s',
      ]);
    const battles = [
      await run(['bypassPermissions', 'acceptEdits', 'dontAsk']),
      await run(['manual', 'default', 'plan']),
    ];
    const outcomes = battles.flatMap((battle) =>
      battle.result.fighters.map(({ name }) => [
        name,
        wrote(battle, name),
        battle.events('report', name).some(({ state }) => state === 'blocked'),
      ]),
    );
    expect(outcomes).toEqual([
      ['bypassPermissions', ['edit', 'program'], false],
      ['acceptEdits', ['edit'], true],
      ['dontAsk', [], false],
      ['manual', [], true],
      ['default', [], true],
      ['plan', [], true],
    ]);
  });

  test('runs in each of the sandbox modes of Codex', async () => {
    const user = new User();
    const modes = ['danger-full-access', 'workspace-write', 'read-only'];
    const steps = [{ run: 'touch inside; touch ~/x && touch outside' }];
    const battle = await user.battle(
      modes.flatMap((mode) => user.fighter(mode, `agent = "codex"\nsandbox = "${mode}"`, steps)),
    );
    expect(modes.map((mode) => wrote(battle, mode))).toEqual([['inside', 'outside'], ['inside'], []]);
    expect(battle.result.fighters).toMatchObject(Array(3).fill({ end: 'done' }));
  });

  test('voids the battle where its own sandbox cannot start', async () => {
    const user = new User();
    const fighter = user.fighter('x', 'agent = "claude"\nsettings = "."\n[env]\nPATH = "/nowhere"', [], {
      'settings.json': { sandbox: { enabled: true } },
    });
    const { result } = await user.battle(fighter);
    expect(result).toMatchObject({ outcome: 'void', reason: expect.stringMatching(/failed to launch.*sandbox/i) });
  });

  test("brings the user's settings, rules and hooks, and never a login", async () => {
    const user = new User();
    const hook = '#!/bin/sh\r\ntouch /app/hooked\r\n';
    const hooks = (folder) => ({ PreToolUse: [{ hooks: [{ type: 'command', command: `'${folder}/hooks/h'` }] }] });
    const [claude, codex] = [user.path(), user.path()];
    user.shell(
      user.home,
      `mv '${user.folder({
        'settings.json': {
          permissions: { deny: ['Bash(mkdir:*)'] },
          hooks: hooks(claude),
          env: { ANTHROPIC_API_KEY: 'TOP-SECRET' },
        },
        '.credentials.json': 'TOP-SECRET',
        'hooks/h': hook,
      })}' '${claude}'; mv '${user.folder({
        'config.toml': '[mcp_servers.x]\ncommand = "x"\nenv = { A = "TOP-SECRET" }',
        'rules/default.rules': 'prefix_rule(pattern=["mkdir"], decision="forbidden")',
        'hooks.json': { hooks: hooks(codex) },
        'auth.json': 'TOP-SECRET',
        'hooks/h': hook,
      })}' '${codex}'`,
    );
    const steps = [{ run: 'mkdir denied' }, { run: 'ls -d denied >found; grep -rl TOP-SECRE[T] ~ /etc >>found; :' }];
    const fighters = Object.entries({ claude, codex }).flatMap(([agent, folder]) =>
      user.fighter(agent, `agent = "${agent}"\nsettings = "${folder}"`, steps),
    );
    const battle = await user.battle(fighters);
    for (const name of ['claude', 'codex']) {
      expect(wrote(battle, name)).toEqual(['found', 'hooked']);
      expect(battle.text(`${name}.patch`)).not.toMatch(/^\+/m);
    }
  });

  test('asks for its model and effort, from a binary that the file names', async ({ onTestFinished }) => {
    const vendor = await bothVendors(onTestFinished);
    const user = new User({ env: vendorEnv(vendor.url) });
    const cache = join(user.env.XDG_CACHE_HOME, 'ptybout');
    const folder = (agent) =>
      join(
        cache,
        readdirSync(cache).find((name) => name.startsWith(agent)),
      );
    const codex = join(folder('codex'), 'vendor', readdirSync(join(folder('codex'), 'vendor'))[0], 'bin/codex');
    await user.battle([
      ...user.fighter(
        'a',
        `agent = "Claude"\nmodel = "claude-sonnet-5-6"\neffort = "low"\nbinary = "${folder('claude')}/claude"`,
      ),
      ...user.fighter('b', `agent = "codex"\nmodel = "gpt-6-sol"\neffort = "xhigh"\nbinary = "${codex}"`),
    ]);
    const asked = (api) => JSON.parse(vendor.requests.find((seen) => seen.api === api && seen.main).body);
    expect(asked('messages')).toMatchObject({ model: 'claude-sonnet-5-6', output_config: { effort: 'low' } });
    expect(asked('responses')).toMatchObject({ model: 'gpt-6-sol', reasoning: { effort: 'xhigh' } });
  });
});

describe("a project's instructions", () => {
  test.for([
    ['only AGENTS.md', { 'AGENTS.md': 'Prefer zebras.' }, [true, true], 0],
    ['only CLAUDE.md', { 'CLAUDE.md': 'Prefer zebras.' }, [true, true], 0],
    ['one that refers to the other', { 'AGENTS.md': 'Prefer zebras.', 'CLAUDE.md': '@AGENTS.md' }, [true, true], 0],
    ['two that differ', { 'AGENTS.md': 'Prefer horses.', 'CLAUDE.md': 'Prefer zebras.' }, [true, false], 1],
  ])('reach the models from %s', async ([, files, reached, warnings], { onTestFinished }) => {
    const vendor = await bothVendors(onTestFinished);
    const user = new User({ env: vendorEnv(vendor.url) });
    const battle = await user.battle(['--repo', user.repo(files)]);
    const told = (api) => vendor.requests.some((seen) => seen.api === api && seen.body.includes('Prefer zebras.'));
    expect(['messages', 'responses'].map(told)).toEqual(reached);
    expect(battle.result.warnings).toEqual(Array(warnings).fill(expect.stringContaining('briefed differently')));
    expect(battle.text('claude.patch') + battle.text('codex.patch')).toBe('');
  });
});

test('a compaction of the context shows in the feed', async ({ onTestFinished }) => {
  const turns = { messages: 0, responses: 0 };
  const line = ({ api }) =>
    ++turns[api] < 4 && { run: { command: 'true' }, tokens: { input: turns[api] === 3 ? 990_000 : 9, output: 1 } };
  const vendor = await bothVendors(onTestFinished, line);
  const battle = await new User({ env: vendorEnv(vendor.url) }).battle([]);
  expect(new Set(battle.events('compaction').map(({ fighter }) => fighter))).toEqual(new Set(['claude', 'codex']));
});

test("each agent reviews the other's change, in a fresh context that does not say whose it is", async ({
  onTestFinished,
}) => {
  const line = ({ api, body }) => {
    const [hasRun, review] = [/"(tool_result|function_call_output)"/.test(body), /made-by-\d/.exec(body)];
    if (body.includes('Review a change')) return { pieces: [`\x1b[2JI read ${review}.`] };
    const command = `if [ -f /battle/change.patch ]; then cat /battle/*; env; else echo made-by-$((${api.length})) >work; fi`;
    return hasRun ? {} : { run: { command } };
  };
  const vendor = await bothVendors(onTestFinished, line);
  const user = new User({ env: vendorEnv(vendor.url) });
  const battle = await user.battle([
    '-f',
    'alpha=claude',
    '-f',
    'omega=codex',
    '--review',
    '--verify',
    'grep -s made-by-8 work',
  ]);
  expect(battle.result).toMatchObject({ winner: 'alpha', decidedBy: 'score' });
  expect(battle.result.reviews.map(({ by, of, text }) => `${by} ${of} ${text.slice(4)}`).sort()).toEqual([
    'alpha omega I read made-by-9.',
    'omega alpha I read made-by-8.',
  ]);
  for (const { body } of vendor.requests.filter((seen) => seen.body.includes('Review a change'))) {
    expect(body).not.toMatch(/\b(alpha|omega)\b/);
    expect(body.match(/made-by-\d/g)).toHaveLength(1);
  }
  const { stdout } = await user.ptybout(['show', 'last']);
  expect(stdout).toMatch(/alpha on omega's change: a model's opinion.*\n {2}I read made-by-9/);
});
