import { join } from 'node:path';
import { cacheFolder } from '../input/paths.ts';
import { type AgentPackage, GATEWAY, HOME, WORKSPACE } from '../model/arena.ts';
import { type Fighter, openingPrompt, PLACEHOLDER_KEY } from './fighter.ts';
import { readHook } from './hooks.ts';

const VERSION = '2.1.358';
const HOOKS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'Stop', 'StopFailure'];

export function claude(model: string | null): Fighter {
  const agentPackage: AgentPackage = {
    title: `Claude Code ${VERSION}`,
    name: `@anthropic-ai/claude-code-linux-${process.arch}`,
    version: VERSION,
    folder: join(cacheFolder(), `claude-${VERSION}-${process.arch}`),
    bytes: 326e6,
  };
  const permissionMode = 'bypassPermissions';
  return {
    kind: 'claude',
    version: VERSION,
    model,
    settings: { permissionMode },
    agent: { package: agentPackage, api: 'messages', readHook: (payload) => readHook(payload, true) },
    program: {
      argv: [
        '/opt/claude/claude',
        // This tool opens a dialog even in bypass mode.
        '--disallowedTools=AskUserQuestion',
        `--permission-mode=${permissionMode}`,
        ...(model ? [`--model=${model}`] : []),
        openingPrompt(),
      ],
      mounts: [{ from: join(agentPackage.folder, 'claude'), to: '/opt/claude/claude' }],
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
    files: {
      [`${HOME}/.claude.json`]: JSON.stringify({
        hasCompletedOnboarding: true,
        theme: 'auto',
        projects: { [WORKSPACE]: { hasTrustDialogAccepted: true } },
      }),
      // An agent can switch off hooks that are set anywhere else.
      '/etc/claude-code/managed-settings.json': JSON.stringify({
        skipDangerousModePermissionPrompt: true,
        enableAllProjectMcpServers: true,
        tui: 'default',
        permissions: { deny: ['WebSearch', 'WebFetch'] },
        hooks: Object.fromEntries(
          HOOKS.map((name) => [name, [{ hooks: [{ type: 'http', url: `${GATEWAY}/hook`, timeout: 5 }] }]]),
        ),
      }),
    },
  };
}
