import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { type Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { Venue } from '../../arena/venue.ts';
import type { LiveBattle } from '../../battle/battle.ts';
import type { Plan } from '../../battle/plan.ts';
import { causeOf } from '../../input/error.ts';
import { headline } from '../../model/scoreboard.ts';
import { glanceAt, spentOn } from '../glance.ts';
import { playPlan } from '../play.ts';
import { markWasted } from '../shelf.ts';
import { cancelKey, QUEUE } from './connect.ts';
import { type Order, parseOrder, type Reply } from './order.ts';
import { pack } from './parcel.ts';

const PROGRESS_MS = 1000;
const STALL_CHECK_MS = 2000;
const NAME = `${hostname()}:${process.pid}`;

export interface Shift {
  jobs: number;
  /** A worker that has been silent for this long is taken for dead. */
  leaseSeconds: number;
  /** `scratch` is an empty folder for the order's files, and `out` is for the record. */
  plan: (order: Order, folders: { scratch: string; out: string }, signal: AbortSignal) => Promise<Plan>;
  log: (line: string) => void;
}

/** Plays the queue's battles until the signal comes. Those under way then go back as aborted, to be played afresh. */
export async function work(redis: Redis, shift: Shift, stopped: AbortSignal): Promise<void> {
  const worker = new Worker<unknown, Reply>(
    QUEUE,
    (job, _, lost) => serve(job, redis, shift, lost ? [stopped, lost] : [stopped]),
    {
      connection: redis,
      concurrency: shift.jobs,
      lockDuration: Math.ceil(shift.leaseSeconds * 1000),
      stalledInterval: STALL_CHECK_MS,
      maxStalledCount: 1,
    },
  );
  // Another worker gets that battle, so to go on here would pay for it twice.
  worker.on('lockRenewalFailed', (ids) => ids.forEach((id) => worker.cancelJob(id)));
  worker.on('error', (error) => redis.status === 'ready' && shift.log(causeOf(error)));
  shift.log(`worker ${NAME} is waiting for battles`);
  if (!stopped.aborted) await once(stopped, 'abort');
  await worker.close(redis.status !== 'ready');
  redis.disconnect();
}

async function serve(job: Job<unknown>, redis: Redis, { plan, log }: Shift, stops: AbortSignal[]): Promise<Reply> {
  const halted = new AbortController();
  const halt = () => halted.abort();
  const wasted = spentOn(job);
  let battle: LiveBattle | undefined;
  const checkIn = async () => {
    if (stops.some(({ aborted }) => aborted) || (await redis.exists(cancelKey(job.id!)))) halt();
    if (battle) await job.updateProgress({ ...glanceAt(battle.state, battle.now(), wasted), worker: NAME });
  };
  const timer = setInterval(() => void checkIn().catch(() => {}), PROGRESS_MS);
  // For its scratch folder, which is swept away even if the worker is killed.
  let venue: Venue | undefined;
  try {
    await checkIn();
    venue = new Venue({ mounts: [], env: {}, hidden: [] });
    const folders = { scratch: venue.folder(), out: join(venue.folder(), 'record') };
    await playPlan(await plan(parseOrder(job.data), folders, halted.signal), halted.signal, (begun) => {
      battle = begun;
      log(`${job.id}: begun`);
    });
    if (battle?.state.result) log(`${job.id}: ${headline(battle.state.result)}`);
    if (!existsSync(folders.out)) return { record: [] };
    markWasted(folders.out, wasted);
    return { record: pack(folders.out) };
  } catch (error) {
    if (halted.signal.aborted) return { record: [] };
    log(`${job.id}: ${causeOf(error)}`);
    return { refusal: `the worker ${NAME} could not play a battle: ${causeOf(error)}` };
  } finally {
    clearInterval(timer);
    await venue?.close();
  }
}
