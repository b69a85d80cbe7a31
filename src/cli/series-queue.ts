import manifest from '../../package.json' with { type: 'json' };
import { isFile } from '../fighters/roster.ts';
import { InputError } from '../input/error.ts';
import { readText } from '../input/files.ts';
import { type Order, packScenario, whyNotPortable } from '../series/queue/order.ts';
import type { Fixture } from '../series/schedule.ts';
import type { Entrant, SeriesOptions, SeriesPlan } from './series-plan.ts';

/** The text is not repeated in the error, because it may hold a password. */
export function parseQueue(text: string): URL {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (url?.hostname && /^rediss?:$/.test(url.protocol) && /^\/?\d*$/.test(url.pathname)) return url;
  throw new InputError('write --queue as redis://HOST:PORT, or rediss://USER:PASSWORD@HOST:PORT/DATABASE for TLS.');
}

/** Reads now all that workers will need, so that every battle gets the same. */
export function ordersFor({ scenarios, entrants }: SeriesPlan, options: SeriesOptions): (fixture: Fixture) => Order {
  const refuse = (message: string) => {
    throw new InputError(message);
  };
  if (options.mount)
    refuse("--mount cannot go with --queue: a job mounts no files. Put them in the scenario's workspace.");
  if (options.env)
    refuse("--env cannot go with --queue, which carries no secrets. Put others in a fighter file's env.");
  if (options.prices) refuse('--prices cannot go with --queue. Give it to each worker.');
  for (const { name, image } of scenarios.values())
    if (image && !image.name)
      refuse(
        `${name} has a Dockerfile, and a worker builds none. Push the image, and name it as docker_image in task.toml.`,
      );
  const { verify, mode, time, size, limit, approve, trace, allowHost, fighterBudget: budget } = options;
  const files = new Map([...scenarios].map(([name, { folder }]) => [name, packScenario(folder!)]));
  const fighters = new Map([...entrants].map(([name, entrant]) => [name, portable(entrant)]));
  return ({ scenario, seats }) => ({
    ptybout: manifest.version,
    scenario: { name: scenario, files: files.get(scenario)! },
    fighters: seats.map((name) => fighters.get(name)!),
    options: { verify, mode, time, size, limit, approve, trace, budget, allowHost },
  });
}

function portable({ fighter: { name, spec }, script }: Entrant): Order['fighters'][number] {
  const toml = isFile(spec) ? readText(spec) : undefined;
  const problem = toml && whyNotPortable(toml);
  if (problem) throw new InputError(`${spec} cannot go to a worker: ${problem}. Leave that out, or leave out --queue.`);
  return { name, source: toml === undefined ? { spec } : { toml }, script: script && readText(script) };
}
