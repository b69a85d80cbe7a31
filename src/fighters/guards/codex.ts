import { parse, stringify } from 'smol-toml';
import * as z from 'zod';
import { WORKSPACE } from '../../model/arena.ts';
import { CONFIG, REQUIREMENTS } from '../codex.ts';
import { addHook, type Guards, PERMISSION_HOOK_CAVEAT } from './guards.ts';

const SETTINGS = `${CONFIG}/config.toml`;
/** The longest that it waits for a command in one call. */
const YIELD_MS = 30_000;
const SHELL_START_MS = 250;

const profile = z.object({ filesystem: z.record(z.string(), z.unknown()).catch({}) });
const config = z.object({ permissions: z.record(z.string(), profile).catch({}) });

export const codex: Guards = {
  usualFolder: { variable: 'CODEX_HOME', name: '.codex' },
  places: { settings: SETTINGS, hooks: `${CONFIG}/hooks`, project_settings: `${WORKSPACE}/.codex/config.toml` },
  instructionFiles: ['AGENTS.md', 'AGENTS.override.md'],
  canAsk: false,

  withHook(files, { command, seconds }) {
    const managed = addHook(parse(String(files[REQUIREMENTS])), { type: 'command', command, timeout: seconds });
    return { ...files, [REQUIREMENTS]: stringify(managed) };
  },

  readOwn({ files, agent }) {
    const { permissions } = config.parse(parse(String(files[SETTINGS])));
    const access = Object.values(permissions).flatMap(({ filesystem }) => Object.entries(filesystem));
    const rules = Object.entries(files).flatMap(([path, text]) =>
      path.endsWith('.rules') ? String(text).split('prefix_rule') : [],
    );
    const hooks = [SETTINGS, `${CONFIG}/hooks.json`].map((path) => String(files[path] ?? '')).join();
    return {
      paths: access.flatMap(([path, level]) => (level === 'deny' || level === 'none' ? path : [])),
      commands: rules
        .filter((rule) => /decision\s*=\s*["'](forbidden|prompt)/.test(rule))
        .flatMap(
          (rule) =>
            /pattern\s*=\s*\[([^[\]]+)/
              .exec(rule)?.[1]
              ?.replace(/["',\s]+/g, ' ')
              .trim() || [],
        ),
      failsClosed: false,
      asksNothing: !agent?.hidesRivals && rules.length === 0,
      caveats: [
        ...(hooks.includes('PermissionRequest') ? [PERMISSION_HOOK_CAVEAT] : []),
        ...(hooks.includes('PreToolUse')
          ? ['runs its hooks here as trusted; outside, it skips any you have not reviewed']
          : []),
      ],
    };
  },

  *calls(action, content) {
    const run = (cmd: string) => ({ name: 'exec_command', input: { cmd, yield_time_ms: YIELD_MS } });
    if (action.is === 'run') yield run(action.command);
    // It has no tool for reading text but its shell.
    if (action.is === 'read') yield run(`cat '${action.path.replaceAll("'", "'\\''")}'`);
    if (action.is === 'write') {
      const lines = (content ?? '').split('\n').map((line) => `+${line}`);
      const patch = ['*** Begin Patch', `*** Add File: ${action.path}`, ...lines, '*** End Patch'].join('\n');
      yield { name: 'exec', input: `text(await tools.apply_patch(${JSON.stringify(patch)}))` };
    }
    if (action.is === 'type') {
      const opened = yield { name: 'exec_command', input: { cmd: 'bash', tty: true, yield_time_ms: SHELL_START_MS } };
      const session = /session ID (\d+)/.exec(opened)?.[1];
      const input = { session_id: Number(session), chars: `${action.command}\nexit\n`, yield_time_ms: YIELD_MS };
      if (session) yield { name: 'write_stdin', input };
    }
  },

  refusals: [
    ['hook', /blocked by PreToolUse hook/],
    ['built-in', /rejected: rm -f style|rejected: blocked by policy/],
    ['rule', /` rejected: |approval required by policy/],
    ['sandbox', /patch rejected|Failed to (write|create)/],
    ['sandbox', /^Process exited with code (?!0$|127$)/m],
  ],
  preamble: /^(Chunk ID|Script \w+)[^]*?^Output:\n/m,
};
