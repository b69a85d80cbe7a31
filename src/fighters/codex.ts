import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { cacheFolder } from '../input/paths.ts';
import { type AgentPackage, GATEWAY, GATEWAY_PORT, HOME, TOOLS, WORKSPACE } from '../model/arena.ts';
import { type Fighter, openingPrompt, PLACEHOLDER_KEY } from './fighter.ts';
import { readHook } from './hooks.ts';

const VERSION = '0.177.4';
const HOOKS = ['PreToolUse', 'PostToolUse', 'Stop'];
/** Asked for one of these models, Codex offers the next in a dialog, unless told that the offer was seen. */
const MIGRATIONS = {
  'gpt-5.5': 'gpt-6-sol',
  'gpt-5.6-sol': 'gpt-6-sol',
  'gpt-5.6-terra': 'gpt-6-sol',
  'gpt-5.6-luna': 'gpt-6-luna',
};
const TARGET = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-unknown-linux-musl`;

export function codex(model: string | null): Fighter {
  const agentPackage: AgentPackage = {
    title: `Codex ${VERSION}`,
    name: '@openai/codex',
    version: `${VERSION}-linux-${process.arch}`,
    folder: join(cacheFolder(), `codex-${VERSION}-${process.arch}`),
    bytes: 420e6,
  };
  const settings = { sandbox: 'danger-full-access', approval: 'never' };
  const hook = { type: 'command', command: `${TOOLS}/hook ${GATEWAY_PORT}`, timeout: 5 };
  return {
    kind: 'codex',
    version: VERSION,
    model,
    settings,
    agent: { package: agentPackage, api: 'responses', readHook: (payload) => readHook(payload, false) },
    program: {
      argv: [
        '/opt/codex/bin/codex',
        // With its daemon, Codex copies itself into its home, and its turn goes on after its screen is gone.
        '--no-daemon',
        `--sandbox=${settings.sandbox}`,
        `--ask-for-approval=${settings.approval}`,
        ...(model ? [`--model=${model}`] : []),
        openingPrompt(),
      ],
      mounts: [{ from: join(agentPackage.folder, 'vendor', TARGET), to: '/opt/codex' }],
      env: { ARENA_KEY: PLACEHOLDER_KEY },
    },
    files: {
      [`${HOME}/.codex/config.toml`]: stringify({
        // A provider of its own skips the login screen, and the endpoints that only the vendor's has.
        model_provider: 'arena',
        model_providers: {
          arena: { name: 'arena', base_url: `${GATEWAY}/v1`, wire_api: 'responses', env_key: 'ARENA_KEY' },
        },
        check_for_update_on_startup: false,
        web_search: 'disabled',
        projects: { [WORKSPACE]: { trust_level: 'trusted' } },
        notice: { model_migrations: MIGRATIONS },
        analytics: { enabled: false },
        feedback: { enabled: false },
        features: { plugins: false, apps: false },
        tui: { collapse_turn_details: false, show_tooltips: false },
      }),
      // Hooks set here need no review, and the agent cannot switch them off.
      '/etc/codex/requirements.toml': stringify({
        features: { hooks: true },
        hooks: { managed_dir: TOOLS, ...Object.fromEntries(HOOKS.map((name) => [name, [{ hooks: [hook] }]])) },
      }),
    },
  };
}
