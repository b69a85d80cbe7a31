import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import * as z from 'zod';
import { readToml } from '../input/files.ts';
import { cacheFolder } from '../input/paths.ts';
import { type AgentPackage, GATEWAY, HOME, type Mount, TOOLS, WORKSPACE } from '../model/arena.ts';
import { type AgentChoices, type Fighter, type Files, flag, openingPrompt, PLACEHOLDER_KEY } from './fighter.ts';
import { COMMAND_HOOK, readHook } from './hooks.ts';
import { relocateAll, takeOwnFiles, without, withoutSecrets } from './own-settings.ts';

const VERSION = '0.177.4';
const DEFAULT_MODEL = 'gpt-6.3-astra';
const HOOKS = ['PreToolUse', 'PermissionRequest', 'PostToolUse', 'PreCompact', 'Stop'];
/** Asked for one of these models, Codex offers the next in a dialog, unless told that the offer was seen. */
const MIGRATIONS = {
  'gpt-5.5': 'gpt-6-sol',
  'gpt-5.6-sol': 'gpt-6-sol',
  'gpt-5.6-terra': 'gpt-6-sol',
  'gpt-5.6-luna': 'gpt-6-luna',
};
const TARGET = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-unknown-linux-musl`;
const PROGRAM = '/opt/codex/bin/codex';
export const CONFIG = `${HOME}/.codex`;
export const REQUIREMENTS = '/etc/codex/requirements.toml';
const NO_SANDBOX = 'danger-full-access';

export const codexKeys = z
  .object({
    effort: z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']),
    sandbox: z.enum([NO_SANDBOX, 'workspace-write', 'read-only']),
    approval: z.enum(['never', 'on-request']),
  })
  .partial();

const table = z.record(z.string(), z.unknown());
const ownConfig = z.looseObject({
  model: z.string().optional(),
  sandbox_mode: codexKeys.shape.sandbox,
  approval_policy: codexKeys.shape.approval,
  default_permissions: z.string().optional(),
  features: table.optional(),
  shell_environment_policy: z.looseObject({ set: table.optional() }).optional(),
});
type Config = z.infer<typeof ownConfig>;

export function codex(choices: AgentChoices & z.infer<typeof codexKeys>): Fighter {
  const { binary, effort, version = VERSION } = choices;
  const { config: own, files } = readOwn(choices.settings);
  const trusting = (folder: string) => (choices.first_run ? {} : { [folder]: { trust_level: 'trusted' } });
  const config: Config = { ...own, projects: trusting(WORKSPACE) };
  const model = choices.model ?? config.model;
  // A profile of permissions is a sandbox of the user's own, which the flag would replace.
  const profile = choices.sandbox ? undefined : config.default_permissions;
  const sandbox =
    choices.sandbox ??
    profile?.replace(/^:/, '') ??
    config.sandbox_mode ??
    (choices.stock ? 'workspace-write' : NO_SANDBOX);
  const approval = choices.approval ?? config.approval_policy ?? (choices.stock ? 'on-request' : 'never');
  const installed: AgentPackage = {
    title: `Codex ${version}`,
    name: '@openai/codex',
    version: `${version}-linux-${process.arch}`,
    folder: join(cacheFolder(), `codex-${version}-${process.arch}`),
    bytes: 420e6,
  };
  const options = [
    ...flag('model', model),
    ...flag('config', effort && `model_reasoning_effort=${effort}`),
    // The user chose these hooks. Unless they are trusted, Codex asks in a dialog or skips them.
    ...(choices.settings ? ['--dangerously-bypass-hook-trust'] : []),
  ];
  return {
    kind: 'codex',
    version: binary ? null : version,
    model: model ?? null,
    settings: { sandbox, approval, effort, binary, own: choices.settings && Object.keys(files) },
    package: binary ? undefined : installed,
    api: { dialect: 'responses', defaultModel: DEFAULT_MODEL },
    agent: {
      readHook: (payload) => readHook(payload, false),
      headless: [PROGRAM, 'exec', '--skip-git-repo-check', `--sandbox=${NO_SANDBOX}`, ...options, openingPrompt()],
      instructions: {
        file: 'AGENTS.md',
        pointAt: (file) => configFile({ ...config, project_doc_fallback_filenames: [file] }),
      },
      inImage: (cwd) => ({ env: { CODEX_HOME: CONFIG }, files: configFile({ ...config, projects: trusting(cwd) }) }),
      hidesRivals: sandbox === NO_SANDBOX ? undefined : `sandbox = "${sandbox}"`,
    },
    program: {
      // With its daemon, Codex copies itself into its home, and its turn goes on after its screen is gone.
      argv: [
        PROGRAM,
        '--no-daemon',
        ...flag('sandbox', profile ? undefined : sandbox),
        `--ask-for-approval=${approval}`,
        ...options,
        openingPrompt(),
      ],
      mounts: [mountOf(binary ?? join(installed.folder, 'vendor', TARGET, 'bin/codex'), !binary)],
      env: { ARENA_KEY: PLACEHOLDER_KEY },
      check:
        sandbox === NO_SANDBOX
          ? undefined
          : `${PROGRAM} sandbox -- true || { echo 'its own sandbox does not work here'; false; }`,
    },
    files: { ...files, ...configFile(config), ...requirementsFile() },
  };
}

/** Codex finds its helpers from its own place in its package. */
function mountOf(binary: string, isPackaged: boolean): Mount {
  const root = dirname(dirname(binary));
  return isPackaged || existsSync(join(root, 'codex-package.json'))
    ? { from: root, to: '/opt/codex' }
    : { from: binary, to: PROGRAM };
}

function configFile(own: Config): Files {
  const config = {
    ...own,
    // A provider of its own skips the login screen, and the endpoints that only the vendor's has.
    model_provider: 'arena',
    model_providers: {
      arena: { name: 'arena', base_url: `${GATEWAY}/v1`, wire_api: 'responses', env_key: 'ARENA_KEY' },
    },
    check_for_update_on_startup: false,
    web_search: 'disabled',
    notice: { model_migrations: MIGRATIONS },
    analytics: { enabled: false },
    feedback: { enabled: false },
    features: { ...own.features, plugins: false, apps: false },
    tui: { collapse_turn_details: false, show_tooltips: false },
  };
  return { [`${CONFIG}/config.toml`]: stringify(config) };
}

/** Hooks set here need no review, and the agent cannot switch them off. */
function requirementsFile(): Files {
  const hooks = { managed_dir: TOOLS, ...Object.fromEntries(HOOKS.map((name) => [name, [{ hooks: [COMMAND_HOOK] }]])) };
  return { [REQUIREMENTS]: stringify({ features: { hooks: true }, hooks }) };
}

function readOwn(folder: string | undefined): { config: Config; files: Files } {
  if (!folder) return { config: {}, files: {} };
  const file = join(folder, 'config.toml');
  const files = takeOwnFiles(folder, CONFIG);
  if (!existsSync(file)) return { config: {}, files };
  const all = relocateAll(readToml(file, ownConfig), folder, CONFIG);
  // These tables hold tokens, for services that an arena cannot reach.
  const config: Config = without(all, [
    'mcp_servers',
    'model_providers',
    'otel',
    'profile',
    'profiles',
    'forced_login_method',
  ]);
  const { shell_environment_policy: policy } = all;
  if (policy) config.shell_environment_policy = { ...policy, set: withoutSecrets(policy.set) };
  return { config, files: { ...files, ...configFile(config) } };
}
