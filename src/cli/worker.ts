import manifest from '../../package.json' with { type: 'json' };
import { Hosts } from '../gateway/hosts.ts';
import { loadPrices } from '../gateway/prices.ts';
import { installAgents } from '../host/agents.ts';
import { openStdout } from '../host/stdout.ts';
import { InputError } from '../input/error.ts';
import { clean } from '../model/format.ts';
import { connect } from '../series/queue/connect.ts';
import { holdsNul, layOut } from '../series/queue/order.ts';
import { type Shift, work } from '../series/queue/work.ts';
import { EXIT, interruption } from './exit.ts';
import { planBattle } from './plan.ts';
import { requireSandbox } from './sandbox.ts';
import { parseQueue } from './series-queue.ts';

export interface WorkerOptions {
  queue: string;
  jobs: number;
  lease: number;
  allowHost?: string[];
  allowImage?: string[];
  allowPackage?: string[];
  prices?: string;
}

export default async function worker(options: WorkerOptions): Promise<void> {
  const { jobs, lease: leaseSeconds, allowImage = [], allowPackage = [], prices } = options;
  const url = parseQueue(options.queue);
  const { allowed } = new Hosts(options.allowHost ?? []);
  if (prices) await loadPrices(prices);
  requireSandbox();

  const plan: Shift['plan'] = async (order, { scratch, out }, signal) => {
    if (order.ptybout !== manifest.version)
      throw new InputError(`it has ptybout ${manifest.version}, and the series ${order.ptybout}. Give both the same.`);
    const { scenario, options: asked } = layOut(order, scratch);
    const planned = await planBattle(scenario, { ...asked, prices, out, json: true });
    const { image, env } = planned.scenario;
    if (holdsNul(env)) throw new InputError("a variable in the job's task.toml holds a NUL character.");
    // Each of these could be something that only this machine has, or can fetch.
    assertGranted('--allow-image', image?.name ? [image.name] : [], allowImage);
    assertGranted('--allow-host', planned.hosts.allowed, allowed);
    const packages = planned.fighters.flatMap(({ agent, package: own }) =>
      own && !agent ? `${own.name}@${own.version}` : [],
    );
    assertGranted('--allow-package', packages, allowPackage);
    await installAgents(
      planned.fighters.flatMap((fighter) => fighter.package ?? []),
      signal,
    );
    return planned;
  };

  const lines = openStdout();
  const log = (line: string) => void lines.write(`${clean(line)}\n`);
  await work(await connect(url, log), { jobs, leaseSeconds, plan, log }, interruption().signal);
  process.exitCode = EXIT.interrupted;
}

function assertGranted(flag: string, asked: string[], granted: string[]): void {
  const missing = asked.find((what) => !granted.includes(what));
  if (missing)
    throw new InputError(`the job asks for ${missing}. To grant it, start the worker with ${flag} ${missing}.`);
}
