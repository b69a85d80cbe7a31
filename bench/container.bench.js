import { BASE, PodmanUser, setUpPodman } from '../test/support/podman.js';
import { median, repeat, timed } from './measure.js';

const SOLVE = 'echo on >/etc/service.conf';
const TEST = 'mkdir -p /logs/verifier; grep -c on /etc/service.conf >/logs/verifier/reward.txt; :';

export default async function (report) {
  await setUpPodman();
  const user = new PodmanUser();
  const task = user.folder({
    'instruction.md': '',
    'environment/Dockerfile': `FROM ${BASE}\nRUN echo off >/etc/service.conf\n`,
    'tests/test.sh': TEST,
    'solution/solve.sh': SOLVE,
  });
  const ours = () => user.battle([task, '-f', 'oracle', '-f', 'idle']);
  await ours();
  // Handing the test's files to its user is no part of a battle.
  user.own = () => {};
  await user.podman(['build', '--tag', 'localhost/bench', `${task}/environment`]);

  // The peer's containers run at once, as our fighters do. It verifies in place, and takes no baseline and no patch.
  const inContainer = async (work) => {
    const { stdout: id } = await user.podman([
      'run',
      '--detach',
      '--network=none',
      'localhost/bench',
      'sleep',
      'infinity',
    ]);
    await user.podman(['exec', id, 'bash', '-c', work]);
    await user.podman(['exec', id, 'bash', '-c', `${TEST}; cat /logs/verifier/reward.txt`]);
    await user.podman(['rm', '--force', '--time=0', id]);
  };
  const rounds = await repeat(21, async () => [
    await timed(ours),
    await timed(() => Promise.all([SOLVE, ':'].map(inContainer))),
  ]);
  const [own, peer] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  report('a Podman container for each of two fighters', `${Math.round(peer)} ms`);
  report(
    'the same task in arenas, with its image cached',
    `${Math.round(own)} ms (${(peer / own).toFixed(2)}× as fast)`,
    'at least 2×',
  );
}
