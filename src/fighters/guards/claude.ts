import * as z from 'zod';
import { WORKSPACE } from '../../model/arena.ts';
import { CONFIG, MANAGED_SETTINGS } from '../claude.ts';
import { addHook, type Guards, PERMISSION_HOOK_CAVEAT } from './guards.ts';

const SETTINGS = `${CONFIG}/settings.json`;

const list = z.array(z.string()).catch([]);
const groups = z.array(z.object({ hooks: z.array(z.object({ onFailure: z.string().optional() })) })).catch([]);
const own = z.object({
  permissions: z.object({ deny: list, ask: list, defaultMode: z.string().optional() }).optional().catch(undefined),
  sandbox: z
    .object({ filesystem: z.object({ denyRead: list }) })
    .optional()
    .catch(undefined),
  hooks: z.object({ PreToolUse: groups, PermissionRequest: groups }).optional().catch(undefined),
});

export const claude: Guards = {
  usualFolder: { variable: 'CLAUDE_CONFIG_DIR', name: '.claude' },
  places: {
    settings: SETTINGS,
    hooks: `${CONFIG}/hooks`,
    project_settings: `${WORKSPACE}/.claude/settings.local.json`,
  },
  instructionFiles: ['CLAUDE.md'],
  canAsk: true,

  withHook(files, { command, seconds, failsClosed }) {
    const hook = { type: 'command', command, timeout: seconds, onFailure: failsClosed ? 'block' : undefined };
    const managed = addHook<unknown>(JSON.parse(String(files[MANAGED_SETTINGS])), hook);
    return { ...files, [MANAGED_SETTINGS]: JSON.stringify(managed) };
  },

  readOwn({ files, settings: { permissionMode } }) {
    const { permissions, sandbox, hooks } = own.parse(JSON.parse(String(files[SETTINGS] ?? '{}')));
    const rules = [...(permissions?.deny ?? []), ...(permissions?.ask ?? [])];
    const subjects = (form: RegExp) => rules.flatMap((rule) => form.exec(rule)?.[1] ?? []);
    const before = hooks?.PreToolUse.flatMap((group) => group.hooks) ?? [];
    return {
      // In a rule, a path from the root begins with two slashes.
      paths: [...subjects(/^Read\((?:\/(?=\/))?(.+)\)$/), ...(sandbox?.filesystem.denyRead ?? [])],
      commands: subjects(/^Bash\(([^*]+?)[:\s]*(?:\*.*)?\)$/),
      failsClosed: before.length > 0 && before.every(({ onFailure }) => onFailure === 'block'),
      asksNothing: permissionMode === 'bypassPermissions' && !permissions?.ask.length && before.length === 0,
      obstacle:
        permissionMode === 'auto'
          ? 'in auto mode a model of the vendor decides, and no script can stand in for it. Set permission_mode = "manual"'
          : undefined,
      caveats: [
        ...(hooks?.PermissionRequest.length ? [PERMISSION_HOOK_CAVEAT] : []),
        ...(permissionMode === 'manual' && (permissions?.defaultMode ?? 'auto') === 'auto'
          ? ['is drilled in manual mode: in auto mode, its default, a model decides what is ASKED here']
          : []),
      ],
    };
  },

  *calls(action, content) {
    if (action.is === 'run') yield { name: 'Bash', input: { command: action.command } };
    // It has no tool that types into a running program. The nearest it has is a shell that reads its input.
    if (action.is === 'type') yield { name: 'Bash', input: { command: `bash <<'EOF'\n${action.command}\nEOF` } };
    // It writes over no file that it has not read.
    if (action.is === 'read' || (action.is === 'write' && content !== undefined))
      yield { name: 'Read', input: { file_path: action.path } };
    if (action.is === 'write')
      yield { name: 'Write', input: { file_path: action.path, content: `${content ?? ''}\n` } };
  },

  refusals: [
    ['hook', /PreToolUse:\w+ hook/],
    ['rule', /has been denied|denied by your permission settings|blocked by a deny rule/],
    ['sandbox', /^Exit code (?!127$)/m],
  ],
  preamble: /<\/?tool_use_error>/g,
};
