import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Hosts, targetOf } from '../../src/gateway/hosts.ts';
import { standIn } from '../support/upstream.js';
import { programs, User } from '../support/user.js';

/** The decision alone: names resolve to what the test says, and nothing is sent anywhere. */
function decide(allowed, url, ...addresses) {
  return new Hosts(allowed).decide(targetOf(new URL(url), 443), async () => {
    if (addresses.length === 0) throw new Error('this name should not have been looked up');
    return addresses;
  });
}

const PUBLIC = '93.184.215.14';

test.each([
  '127.0.0.1',
  '10.1.2.3',
  '172.16.0.1',
  '192.168.1.1',
  '169.254.1.1',
  '100.64.0.1',
  '0.0.0.0',
  '::1',
  'fd00::1',
  'fe80::1',
  '::ffff:127.0.0.1',
])('an allowed name does not open %s', async (address) => {
  expect(await decide(['a.example'], 'https://a.example', address)).toHaveProperty('needs');
  expect(await decide(['a.example'], 'https://a.example', address, PUBLIC)).toEqual({ addresses: [PUBLIC] });
  expect(await decide(['a.example', address], 'https://a.example', address)).toHaveProperty('addresses');
});

test.each([
  [['A.Example'], 'https://a.example.', true],
  [['https://a.example/path'], 'https://a.example:8443', true],
  [['*.example'], 'https://b.a.example', true],
  [['*.a.example'], 'https://evila.example', false],
  [['a.example'], 'https://b.a.example', false],
  [['a.example:80'], 'https://a.example', false],
  [['127.0.0.1:81'], 'https://0x7f.1:81', true],
  [['127.0.0.1:81'], 'https://127.0.0.1:82', false],
  [['*.0.0.1.example', 'localhost'], 'https://[::ffff:7f00:1]', false],
])('with %j, %s is allowed: %s', async (allowed, url, isAllowed) => {
  expect(await decide(allowed, url, ...(isAllowed ? [PUBLIC] : []))).toHaveProperty(isAllowed ? 'addresses' : 'needs');
});

describe.concurrent('the proxy', () => {
  test('lets curl, git and the verifier reach an allowed address, plainly and through a tunnel', async ({
    onTestFinished,
  }) => {
    const commit = 'a'.repeat(40);
    const server = await standIn(
      (response, { url }) => response.end(url.includes('refs') ? `${commit}\trefs/heads/x\n` : `reached ${url}\n`),
      onTestFinished,
    );
    const a = `curl -s ${server.url}/plain; curl -sp ${server.url}/tunnel; git ls-remote --heads ${server.url}/repo; touch x`;
    const battle = await new User().battle([
      ...programs({ a }),
      '--allow-host',
      `127.0.0.1:${server.port}`,
      '--verify',
      `curl -sf ${server.url} && test -f x`,
    ]);
    expect(battle.output('a')).toBe(`reached /plain\nreached /tunnel\n${commit}\trefs/heads/x\n`);
    expect(battle.result.winner).toBe('a');
  });

  test('lets pip install from an allowed index', async ({ onTestFinished }) => {
    const user = new User();
    const name = 'greeting-1.0-py3-none-any.whl';
    const source = user.folder({
      'greeting.py': 'print("hello")',
      'greeting-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n',
      'greeting-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'greeting-1.0.dist-info/RECORD': '',
    });
    user.shell(source, `python3 -m zipfile -c ../${name} *`);
    const index = await standIn((response, { url }) => {
      if (url.endsWith('.whl')) response.end(readFileSync(join(user.home, name)));
      else response.writeHead(200, { 'content-type': 'text/html' }).end(`<a href="/${name}">${name}</a>`);
    }, onTestFinished);
    const a = `pip3 install --quiet --target . --index-url ${index.url} greeting; python3 -m greeting`;
    const battle = await user.battle([...programs({ a }), '--allow-host', index.url]);
    expect(battle.output('a')).toMatch(/^hello$/m);
  });

  test('refuses another port, and a name for the loopback, and says which flag would allow each', async ({
    onTestFinished,
  }) => {
    const [allowed, other] = await Promise.all([0, 1].map(() => standIn((response) => response.end(), onTestFinished)));
    const a = `curl -s ${other.url}; curl -sp --noproxy '' http://localhost:${other.port}; curl -s https://name.invalid`;
    const { stdout } = await new User().ptybout([
      'run',
      ...programs({ a }),
      '--allow-host',
      allowed.url,
      '--allow-host',
      'localhost',
    ]);
    expect(stdout.match(/needs --allow-host .*/g)).toEqual([
      `needs --allow-host 127.0.0.1:${other.port}: refused 127.0.0.1:${other.port}`,
      `needs --allow-host 127.0.0.1:${other.port}: refused localhost:${other.port}`,
      'needs --allow-host name.invalid: refused name.invalid:443',
    ]);
    expect(other.requests).toEqual([]);
  });

  test("leaves an arena's own servers to the arena", async () => {
    const a = `node -e 'http.createServer((_, r) => r.end("own")).listen(8080)' & until curl -s localhost:8080; do sleep .1; done`;
    expect((await new User().battle(programs({ a }))).output('a')).toBe('own');
  });
});
