import { once } from 'node:events';
import { createServer } from 'node:net';
import { execa } from 'execa';
import { installMissing } from '../../src/host/packages.js';
import { eventually } from './eventually.js';

export const installRedis = () => installMissing({ 'redis-server': 'redis-server' });

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a Redis of the test's own, with its files in the user's home, and returns its URL. */
export async function serveRedis(user, onTestFinished) {
  const port = await freePort();
  const settings = ['--bind', '127.0.0.1', '--port', port, '--save', '', '--appendonly', 'yes'];
  const server = execa('redis-server', settings, { cwd: user.home, env: user.env, extendEnv: false, reject: false });
  onTestFinished(() => server.kill('SIGKILL'));
  let log = '';
  server.stdout.on('data', (chunk) => (log += chunk));
  await eventually(() => log).toContain('Ready to accept');
  return `redis://127.0.0.1:${port}`;
}
