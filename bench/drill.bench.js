import { drill, EXAMPLE_POLICY } from '../test/support/drill.js';
import { User } from '../test/support/user.js';
import { median, repeat, timed } from './measure.js';

const CALLS = 30;

export default async function (report) {
  const user = new User();
  const whole = async (args) => {
    const times = await repeat(3, () =>
      timed(async () => {
        const { problem } = (await drill(user, args)).report;
        if (problem) throw new Error(problem);
      }),
    );
    return `${(median(times) / 1000).toFixed(1)} s`;
  };
  report('the whole drill of both agents, out of the box', await whole([]), 'under 60 s');
  report('the same under the example policy', await whole(['--policy', EXAMPLE_POLICY]), 'under 60 s');

  for (const agent of ['claude', 'codex']) {
    const fighter = user.scripted({ [agent]: Array(CALLS).fill({ run: 'git status | head' }) });
    const perCall = async (args) => {
      const times = (await user.battle(['--prompt', 'x', ...fighter, ...args])).events('command').map(({ t }) => t);
      return median(times.slice(1).map((t, index) => t - times[index])) * 1000;
    };
    const [free, held] = [await perCall([]), await perCall(['--policy', EXAMPLE_POLICY])];
    report(`one tool call of ${agent}, without and with a policy`, `${Math.round(free)} ms, ${Math.round(held)} ms`);
  }
}
