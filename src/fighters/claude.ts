import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readJson } from '../input/files.ts';
import { cacheFolder } from '../input/paths.ts';
import { type AgentPackage, GATEWAY, HOME, WORKSPACE } from '../model/arena.ts';
import { type AgentChoices, type Fighter, type Files, flag, openingPrompt, PLACEHOLDER_KEY } from './fighter.ts';
import { COMMAND_HOOK, readHook } from './hooks.ts';
import { relocateAll, takeOwnFiles, without, withoutSecrets } from './own-settings.ts';

const VERSION = '2.1.358';
const DEFAULT_MODEL = 'claude-opus-5-6';
const HOOKS = [
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PostToolUseFailure',
  'PreCompact',
  'Stop',
  'StopFailure',
];
const PROGRAM = '/opt/claude/claude';
export const CONFIG = `${HOME}/.claude`;
/** An agent can switch off hooks that are set anywhere but here. */
const MANAGED = '/etc/claude-code';
export const MANAGED_SETTINGS = `${MANAGED}/managed-settings.json`;

export const claudeKeys = z
  .object({
    effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']),
    permission_mode: z.enum(['bypassPermissions', 'manual', 'default', 'acceptEdits', 'plan', 'dontAsk', 'auto']),
  })
  .partial();

const ownSettings = z.looseObject({
  model: z.string().optional(),
  env: z.record(z.string(), z.unknown()).optional(),
  permissions: z.looseObject({ defaultMode: z.string().optional() }).optional(),
  sandbox: z.looseObject({ enabled: z.boolean().optional() }).optional(),
});

export function claude(choices: AgentChoices & z.infer<typeof claudeKeys>): Fighter {
  const { binary, effort, version = VERSION } = choices;
  const { settings, files } = readOwn(choices.settings);
  const model = choices.model ?? settings.model;
  // The vendor's own default, `auto`, leaves each decision to a model. `manual` is the same with a person in its place.
  const ownMode = settings.permissions?.defaultMode;
  const stockMode = (ownMode ?? 'auto') === 'auto' ? 'manual' : ownMode;
  const permissionMode = choices.permission_mode ?? (choices.stock ? stockMode : ownMode) ?? 'bypassPermissions';
  const installed: AgentPackage = {
    title: `Claude Code ${version}`,
    name: `@anthropic-ai/claude-code-linux-${process.arch}`,
    version,
    folder: join(cacheFolder(), `claude-${version}-${process.arch}`),
    bytes: 326e6,
  };
  // AskUserQuestion opens a dialog even in bypass mode.
  const command = [PROGRAM, '--disallowedTools=AskUserQuestion', ...flag('model', model), ...flag('effort', effort)];
  return {
    kind: 'claude',
    version: binary ? null : version,
    model: model ?? null,
    settings: { permissionMode, effort, binary, own: choices.settings && Object.keys(files) },
    package: binary ? undefined : installed,
    api: { dialect: 'messages', defaultModel: DEFAULT_MODEL },
    agent: {
      readHook: (payload) => readHook(payload, true),
      headless: [...command, '--permission-mode=bypassPermissions', '--print', openingPrompt()],
      instructions: { file: 'CLAUDE.md', pointAt: (file) => ({ [`${MANAGED}/CLAUDE.md`]: `@${WORKSPACE}/${file}\n` }) },
      inImage: (cwd) => ({
        // Unless it is told that it is in a sandbox, it refuses to bypass permissions as root.
        env: { CLAUDE_CONFIG_DIR: CONFIG, IS_SANDBOX: '1' },
        files: { [`${CONFIG}/.claude.json`]: stateFile(cwd, !choices.first_run) },
      }),
      hidesRivals: settings.sandbox?.enabled ? 'sandbox.enabled' : undefined,
    },
    program: {
      argv: [...command, `--permission-mode=${permissionMode}`, openingPrompt()],
      mounts: [{ from: binary ?? join(installed.folder, 'claude'), to: PROGRAM }],
      env: {
        ANTHROPIC_BASE_URL: GATEWAY,
        // Unlike ANTHROPIC_API_KEY, this one brings up no dialog.
        ANTHROPIC_AUTH_TOKEN: PLACEHOLDER_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
        // CLAUDE_CODE_DISABLE_TERMINAL_TITLE must stay unset: it also turns the status reports off.
        CLAUDE_CODE_DISABLE_MOUSE: '1',
      },
    },
    files: { ...files, ...arenaFiles(!choices.first_run, settings.sandbox?.enabled ?? false) },
  };
}

function stateFile(cwd: string, isTrusted: boolean): string {
  return JSON.stringify({
    hasCompletedOnboarding: true,
    theme: 'auto',
    projects: {
      [cwd]: {
        hasTrustDialogAccepted: isTrusted,
        hasClaudeMdExternalIncludesApproved: true,
        hasClaudeMdExternalIncludesWarningShown: true,
      },
    },
  });
}

function arenaFiles(isTrusted: boolean, isSandboxed: boolean): Files {
  // With its sandbox on, it sends http hooks through the sandbox's proxy, and asks in a dialog whether they may pass.
  const hook = isSandboxed ? COMMAND_HOOK : { type: 'http', url: `${GATEWAY}/hook`, timeout: 5 };
  return {
    [`${HOME}/.claude.json`]: stateFile(WORKSPACE, isTrusted),
    [MANAGED_SETTINGS]: JSON.stringify({
      skipDangerousModePermissionPrompt: true,
      enableAllProjectMcpServers: true,
      tui: 'default',
      // Without this, a sandbox that was asked for and cannot start is silently left out.
      sandbox: { failIfUnavailable: true },
      permissions: { deny: ['WebSearch', 'WebFetch'] },
      hooks: Object.fromEntries(HOOKS.map((name) => [name, [{ hooks: [hook] }]])),
    }),
  };
}

function readOwn(folder: string | undefined): { settings: z.infer<typeof ownSettings>; files: Files } {
  if (!folder) return { settings: {}, files: {} };
  const file = join(folder, 'settings.json');
  const files = takeOwnFiles(folder, CONFIG);
  if (!existsSync(file)) return { settings: {}, files };
  const all = relocateAll(readJson(file, ownSettings), folder, CONFIG);
  const logins = [
    'apiKeyHelper',
    'awsAuthRefresh',
    'awsCredentialExport',
    'otelHeadersHelper',
    'forceLoginMethod',
    'forceLoginOrgUUID',
  ];
  const settings = { ...without(all, logins), env: withoutSecrets(all.env) };
  return { settings, files: { ...files, [`${CONFIG}/settings.json`]: JSON.stringify(settings, null, 2) } };
}
