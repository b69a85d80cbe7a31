import { describe, expect, test } from 'vitest';
import { SandboxError } from '../../src/arena/failure.ts';
import { KEYS } from '../support/upstream.js';
import { User } from '../support/user.js';
import { Window } from '../support/window.js';

describe.concurrent('doctor', () => {
  test('tries everything, and shows no key', async () => {
    const window = new Window(new User({ env: KEYS }), ['doctor']);
    window.terminal.xterm.onData((reply) => window.type(reply));
    expect(await window.ended()).toBe(0);
    expect(window.text).toMatch(
      /✓ sandbox[^]*✓ tracing[^]*- engine[^]*✓ claude +2\.[^]*✓ codex[^]*✓ keys[^]*✓ terminal +100×30/,
    );
    expect(window.raw).not.toContain('made-up');
  });

  test('fails, with the fix, where user namespaces are forbidden', async () => {
    const user = new User({ ordinary: true });
    user.command.splice(-2, 0, 'bwrap', '--unshare-user', '--disable-userns', '--dev-bind', '/', '/');
    expect(await user.ptybout(['doctor'])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/✗ sandbox.*\n +Allow user namespaces/),
    });
  });
});

test.each([
  ['bwrap: setting up uid map: Permission denied', 'apparmor_restrict_unprivileged_userns=0'],
  ['bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted', 'apparmor_restrict_unprivileged_userns=0'],
  ['bwrap: Unknown option --size', 'bubblewrap 0.7'],
  ['bwrap: Unknown option --overlay-src', 'bubblewrap 0.11'],
])('"%s" comes with its fix', (output, fix) => {
  expect(new SandboxError(output).message).toContain(fix);
});

test.concurrent.each(['darwin', 'win32'])(
  'the commands that need no arena start on %s, with no node-pty',
  async (platform) => {
    const user = new User();
    const fake = `Object.defineProperty(process, 'platform', { value: '${platform}' }); process.getuid = undefined; process.dlopen = () => process.exit(9);`;
    const env = { NODE_OPTIONS: `--require "${user.folder({ 'fake.cjs': fake })}/fake.cjs"` };
    for (const args of [
      ['scenarios'],
      ['ls'],
      ['show', 'demo'],
      ['inspect', 'demo'],
      ['export', 'demo', '--format', 'html', '--out', 'x.html'],
      ['new', 'x'],
    ]) {
      expect((await user.ptybout(args, { env })).exitCode).toBe(0);
    }
    expect((await user.ptybout(['demo'], { env })).stderr).toContain('Install Docker or Podman');
  },
);
