import { DIALECTS } from '../../src/gateway/dialects/index.ts';
import { sendEvents, standIn } from './upstream.js';

/** A stand-in for both vendors. `lineFor` gets each request of an agent's turn, and may give a command or usage. */
export function bothVendors(onFinished, lineFor = () => ({})) {
  return standIn((response, seen) => {
    const dialect = DIALECTS[(seen.api = seen.url.includes('messages') ? 'messages' : 'responses')];
    const ask = dialect.ask(JSON.parse(seen.body));
    const line = { pieces: ['Fine.'], tokens: { input: 1, output: 1 }, ...((seen.main = ask.main) && lineFor(seen)) };
    sendEvents(response, dialect.scripted.reply(line, ask).events);
  }, onFinished);
}
