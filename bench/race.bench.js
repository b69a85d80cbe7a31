import { programs, User } from '../test/support/user.js';
import { repeat, spread, timed } from './measure.js';

export default async function (report) {
  const user = new User();

  const clock = 'echo $EPOCHREALTIME; sleep .05';
  const skews = await repeat(40, async () => {
    const battle = await user.battle(programs({ a: clock, b: clock }));
    return Math.abs(battle.output('a') - battle.output('b')) * 1000;
  });
  report("between two fighters' first commands, inside the arena", spread(skews), 'median under 5 ms');

  const trivial = () => user.battle(['-f', 'cmd:true', '-f', 'cmd:true', '--verify', 'true']);
  report('a whole --json race of two cmd:true', spread(await repeat(20, () => timed(trivial))), 'under 600 ms');
}
