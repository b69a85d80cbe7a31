import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { sse, standIn, vendorEnv } from '../test/support/upstream.js';
import { User } from '../test/support/user.js';
import { quantile } from './measure.js';

/** Prints how long each chunk took from the server's write, by the monotonic clock that all processes share. */
const CLIENT = `
  const delays = [];
  const request = require('http').request(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST' }, (response) => {
    response.on('data', (chunk) => {
      const now = process.hrtime.bigint();
      for (const [, sent] of String(chunk).matchAll(/"text":"(\\d+)"/g)) delays.push(Number(now - BigInt(sent)) / 1e6);
    });
    response.on('end', () => console.log(JSON.stringify(delays)));
  });
  request.end('{"model":"m"}');`;

export default async function (report) {
  const vendor = await standIn(async (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (let count = 0; count < 3000; count++) {
      await sleep(3);
      response.write(sse([{ type: 'content_block_delta', delta: { text: String(process.hrtime.bigint()) } }]));
    }
    response.end(sse([{ type: 'message_stop' }]));
  });
  const user = new User({ env: vendorEnv(vendor.url) });
  const direct = JSON.parse(
    (await execa(process.execPath, ['-e', CLIENT], { env: user.env, extendEnv: false })).stdout,
  );
  const battle = await user.battle(
    user.fighter('x', `command = 'node ~/client.js'\napi = "messages"\n[home]\n"client.js" = '''${CLIENT}'''`),
  );
  const through = JSON.parse(battle.output('x'));
  vendor.close();

  const added = (fraction) => (quantile(through, fraction) - quantile(direct, fraction)).toFixed(2);
  report('added to a streamed chunk, against no gateway', `${added(0.5)} ms (p99 ${added(0.99)})`, 'p99 under 2 ms');
}
