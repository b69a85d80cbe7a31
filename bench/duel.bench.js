import { IN_ARENA, programs, User } from '../test/support/user.js';
import { onScreen, repeat, spread } from './measure.js';

const DUELS = 1000;

/** The exact two-sided binomial test against a fair coin. */
function pValue(wins, games) {
  let [term, tail] = [0.5 ** games, 0];
  for (let k = 0; k <= Math.min(wins, games - wins); term *= (games - k) / ++k) tail += term;
  return Math.min(1, 2 * tail);
}

export default async function (report) {
  const user = new User();

  const striker = `${IN_ARENA} sleep 1; read -r pid < <(pgrep -f '^bob '); now=$EPOCHREALTIME; kill -KILL $pid; echo $now; sleep 60`;
  const delays = await repeat(20, async () => {
    const out = user.path();
    const args = ['run', '--mode', 'duel', '--out', out, ...programs({ a: striker, b: 'exec -a bob sleep 60' })];
    const screen = onScreen([...user.command, ...args], user.env);
    const seen = await screen.sees('killed');
    await screen.sees('knockout');
    await screen.end('q');
    return seen - 1000 * Number(/\d{10}\.\d+/.exec((await user.ptybout(['screen', out, 'a'])).stdout));
  });
  report('from a kill in the arena to "killed" on a 200×50 screen', spread(delays), 'p95 under 100 ms');

  const program = `${IN_ARENA} kill -KILL -1; sleep 60`;
  const duel = async () =>
    (await user.battle(['--mode', 'duel', ...programs({ a: program, b: program })])).result.winner;
  const winners = (await Promise.all([1, 2].map(() => repeat(DUELS / 2, duel)))).flat();
  const [a, b] = ['a', 'b'].map((name) => winners.filter((winner) => winner === name).length);
  report(
    `wins by seat in ${DUELS} duels of identical programs`,
    `${a}–${b}, ${DUELS - a - b} drawn, p = ${pValue(a, a + b).toFixed(2)}`,
    'p above 0.05',
  );
}
