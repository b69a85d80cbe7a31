import { setTimeout as sleep } from 'node:timers/promises';
import { programs, User } from '../test/support/user.js';

const agents = (steps) => (user) => user.scripted({ claude: steps, codex: steps });
const CASES = {
  input: () => programs({ confirm: 'touch x; rm -i x', pager: 'seq 999 | less', editor: 'vim.tiny notes' }),
  query: () => programs({ asks: "stty raw -echo; printf '\\033[?u'; head -c 3" }),
  stopped: () => programs({ stops: 'kill -STOP $$' }),
  command: agents([{ run: 'sleep 30' }]),
  'api-slow': agents([{ run: 'true' }, { wait: 30 }]),
  'api-retrying': agents([{ run: 'true' }, ...Array(4).fill({ error: 529 })]),
  'api-failing': agents([{ run: 'true' }, { error: 400 }]),
  permission: (user) => [
    ...user.fighter('claude', 'agent = "claude"\npermission_mode = "manual"', [{ run: 'touch asked' }]),
    ...user.fighter('codex', 'agent = "codex"\napproval = "on-request"\nsettings = "."', [{ run: 'touch asked' }], {
      'rules/default.rules': 'prefix_rule(pattern=["touch"], decision="prompt")',
    }),
  ],
};

/** A stall cannot begin before the fighter's last command or request did, so each figure is an upper bound. */
export default async function (report) {
  for (const [kind, argsFor] of Object.entries(CASES)) {
    const user = new User();
    const args = argsFor(user);
    const { process, record, finished } = user.start(args);
    const stalls = () => record.events('stall').filter(({ stall }) => stall?.kind === kind);
    const count = args.filter((arg) => arg === '-f').length;
    while (new Set(stalls().map(({ fighter }) => fighter)).size < count) await sleep(100);
    process.kill('SIGINT');
    await finished;
    const delays = stalls().map(({ fighter, t }) => {
      const starts = ['command', 'request'].flatMap((type) => record.events(type, fighter)).map((event) => event.t);
      return t - Math.max(0, ...starts.filter((start) => start <= t));
    });
    report(`the slowest diagnosis of ${kind}`, `${Math.max(...delays).toFixed(2)} s`, 'under 2 s');
  }
}
