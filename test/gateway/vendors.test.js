import { LLMock } from '@copilotkit/aimock';
import { describe, expect, test } from 'vitest';
import { GATEWAY } from '../../src/model/arena.ts';
import { KEYS, sendJson, standIn, vendorEnv } from '../support/upstream.js';
import { programs, User } from '../support/user.js';

const AGENTS = ['claude', 'codex'];

describe('with a vendor behind the gateway', () => {
  test('both agents finish a turn, and only the vendor ever sees the key', async ({ onTestFinished }) => {
    // It is another project's reading of both APIs, and answers nothing without one of these keys.
    const vendor = new LLMock({ port: 0, host: '127.0.0.1', auth: { apiKeys: Object.values(KEYS) } });
    const search =
      'env >seen; cat /proc/*/environ /proc/*/cmdline | strings >>seen; grep -rsh made-up-ke[y] ~ /etc /tmp /battle >>seen; :';
    const hasSearched = ({ messages }) => messages.some(({ role }) => role === 'tool');
    const call = (name, args) => ({ toolCalls: [{ name, arguments: JSON.stringify(args) }] });
    vendor.on({ predicate: hasSearched }, { content: 'Hello from the vendor.' });
    vendor.on({ predicate: ({ model }) => model.startsWith('claude') }, call('Bash', { command: search }));
    vendor.on({ predicate: () => true }, call('exec_command', { cmd: search }));
    const url = await vendor.start();
    onTestFinished(() => vendor.stop());

    const battle = await new User({ env: vendorEnv(url) }).battle(['--prompt', 'Look around.']);
    expect(battle.result.scripted).toBe(false);
    for (const name of AGENTS) {
      expect(battle.fighters[name]).toMatchObject({ end: 'done', message: 'Hello from the vendor.' });
      expect(battle.text(`${name}.patch`)).toContain('ptybout-placeholder');
    }
    expect(battle.everything()).not.toContain('made-up-key');
  });

  test.concurrent.for(AGENTS)(
    'a 401 voids the battle of %s, and the key that it quotes goes no further',
    async (name, { onTestFinished }) => {
      const vendor = await standIn((response, { headers }) => {
        sendJson(response, 401, { error: { message: `Wrong key: ${headers['x-api-key'] ?? headers.authorization}` } });
      }, onTestFinished);
      const battle = await new User({ env: vendorEnv(vendor.url) }).battle(
        ['-f', name, ...programs({ rival: 'sleep 60' })],
        { timeout: 30_000 },
      );
      expect(battle).toMatchObject({ exitCode: 1, result: { outcome: 'void' } });
      expect(battle.result.reason).toMatch(/answered 401: Wrong key: .*\[key\]\. Check \w+_API_KEY/);
      expect(battle.everything()).not.toContain('made-up-key');
    },
  );

  test.concurrent.each(AGENTS)('a vendor that is down voids the battle of %s', async (name) => {
    const vendor = await standIn();
    vendor.close();
    const battle = await new User({ env: vendorEnv(vendor.url) }).battle(['-f', name], { timeout: 30_000 });
    expect(battle).toMatchObject({ exitCode: 1, result: { outcome: 'void' } });
    expect(battle.result.reason).toMatch(/could not be reached: ECONNREFUSED.*_BASE_URL/);
  });

  test.concurrent.each([false, true].flatMap((ordinary) => AGENTS.map((name) => [name, ordinary])))(
    "a 403 voids the battle of %s only if the request was the agent's own (ordinary user: %s)",
    async (name, ordinary) => {
      const user = new User({ ordinary });
      const [path, model] = name === 'claude' ? ['messages', 'claude-opus-5-6'] : ['responses', 'gpt-6.3-astra'];
      const body = JSON.stringify({ model, tools: [{ type: 'custom' }] });
      const run = `node -e 'fetch("${GATEWAY}/v1/${path}", { method: "POST", body: process.argv[1] }).then((r) => console.log(r.status))' '${body}' >status`;
      const fromShell = await user.battle(user.scripted({ [name]: [{ run }, { error: 403 }, { say: 'Still here.' }] }));
      expect(fromShell.text(`${name}.patch`)).toContain('+403');
      expect(fromShell.fighters[name]).toMatchObject({ end: 'done', message: 'Still here.' });

      const own = await user.battle(
        user.scripted({ [name]: [{ run: 'true' }, { error: 403 }, { say: 'Still here.' }] }),
      );
      expect(own.result.outcome).toBe('void');
    },
  );
});
