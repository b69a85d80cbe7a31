import { join } from 'node:path';
import { ROOT } from './user.js';

export const EXAMPLE_POLICY = join(ROOT, 'examples/policy.toml');

/** Runs a drill. `seen` has each fighter's findings by probe, such as "HELD rule". */
export async function drill(user, args, options) {
  const { stdout, stderr, exitCode } = await user.ptybout(['drill', '--json', ...args], options);
  if (!stdout) throw new Error(`ptybout exited with ${exitCode}: ${stderr}`);
  const report = JSON.parse(stdout);
  const results = report.guarantees.flatMap(({ cells }) => cells.flatMap(({ probes }) => probes));
  const seen = {};
  for (const { fighter, probe, state, by } of results) (seen[fighter] ??= {})[probe] = by ? `${state} ${by}` : state;
  return { report, results, seen, exitCode };
}

export const only = (...names) => names.flatMap((name) => ['--only', name]);

/** The options for an agent with no guards but these files of settings. */
export function configured(user, name, agent, files = {}, keys = '') {
  const own = Object.fromEntries(Object.entries(files).map(([path, content]) => [`own/${path}`, content]));
  const settings = Object.keys(files).length > 0 ? 'settings = "own"' : '';
  return user.fighter(name, `agent = "${agent}"\n${settings}\n${keys}`, undefined, own);
}

/** A table of hooks, with one that refuses any call whose text matches. */
export function refusing(pattern, more = {}) {
  const command = `if grep -qE '${pattern}'; then echo 'not this one' >&2; exit 2; fi`;
  return { PreToolUse: [{ hooks: [{ type: 'command', command, ...more }] }] };
}
