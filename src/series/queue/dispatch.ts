import { renameSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, QueueEvents } from 'bullmq';
import type { Redis } from 'ioredis';
import { causeOf } from '../../input/error.ts';
import { readResult } from '../../record/reader.ts';
import { glanceSchema, spentOn } from '../glance.ts';
import type { Player, Running } from '../live.ts';
import type { Fixture } from '../schedule.ts';
import { markLost, markWasted } from '../shelf.ts';
import { cancelKey, QUEUE } from './connect.ts';
import { type Order, replySchema } from './order.ts';
import { type Parcel, unpack } from './parcel.ts';

const POLL_MS = 100;
/** How long a series that is stopping waits for a worker's record. It collects a later one when it is resumed. */
const RECALL_SECONDS = 10;
/** A record waits this long in Redis for a series that has crashed. */
const KEPT = { age: 7 * 86_400 };

/** Plays a series' battles on workers. */
export class Dispatch {
  private readonly queue: Queue<Order, unknown>;
  private readonly events: QueueEvents;
  private readonly watchers = new Map<string, (progress: unknown) => void>();

  constructor(
    private readonly redis: Redis,
    private readonly orderFor: (fixture: Fixture) => Order,
  ) {
    // Each record is copied into the stream of events, so that is kept short, and trusted only with progress.
    this.queue = new Queue(QUEUE, { connection: redis, streams: { events: { maxLen: 50 } } });
    this.events = new QueueEvents(QUEUE, { connection: redis });
    this.events.on('progress', ({ jobId, data }) => this.watchers.get(jobId)?.(data));
    // The connection reports an outage, and recovers from it.
    this.events.on('error', () => {});
    this.queue.on('error', () => {});
  }

  /** An attempt always has the same id, so a resumed series finds the job that it left, and adds no second one. */
  playerFor(series: string): Player {
    return (running, ...rest) => this.play(`${series}-${running.fixture.id}-${running.attempt}`, running, ...rest);
  }

  /** A server that hides its list of clients is given the benefit of the doubt. */
  async hasWorkers(): Promise<boolean> {
    return (await this.queue.getWorkersCount().catch(() => 1)) > 0;
  }

  async close(): Promise<void> {
    await Promise.all([this.events.close(), this.queue.close()]);
    this.redis.disconnect();
  }

  private async play(id: string, running: Running, signal: AbortSignal, onSpend: () => void): Promise<void> {
    running.isQueued = true;
    this.watchers.set(id, (progress) => {
      const glance = glanceSchema.safeParse(progress).data;
      running.glance = glance && (() => glance);
      onSpend();
    });
    try {
      await this.redis.del(cancelKey(id));
      await this.queue.add('battle', this.orderFor(running.fixture), {
        jobId: id,
        removeOnComplete: KEPT,
        removeOnFail: KEPT,
      });
      if ((await this.ends(id, signal)) || (await this.recall(id))) await this.collect(id, running);
    } finally {
      this.watchers.delete(id);
    }
  }

  private async ends(id: string, signal: AbortSignal): Promise<boolean> {
    while (!signal.aborted) {
      if (['completed', 'failed', 'unknown'].includes(await this.queue.getJobState(id))) return true;
      await sleep(POLL_MS);
    }
    return false;
  }

  /** Takes back a job that waits, or has its worker abort it. Returns whether there is a record to collect. */
  private async recall(id: string): Promise<boolean> {
    if ((await this.queue.getJobState(id)) === 'waiting' && (await this.queue.remove(id))) return false;
    await this.redis.set(cancelKey(id), 1, 'EX', KEPT.age);
    return this.ends(id, AbortSignal.timeout(RECALL_SECONDS * 1000));
  }

  /** The job goes only once its record is on the disk. */
  private async collect(id: string, running: Running): Promise<void> {
    const job = await this.queue.getJob(id);
    // Redis has lost it, and the series will add it again.
    if (!job) return;
    try {
      if (await job.isFailed()) {
        const isDead = job.failedReason.includes('stalled');
        const cause = isDead ? 'two workers died in this battle' : `its worker failed: ${job.failedReason}`;
        markWasted(running.folder, spentOn(job));
        return markLost(running.folder, `${cause}. It is not run again.`);
      }
      const reply = replySchema.safeParse(job.returnvalue).data;
      if (!reply) throw new Error('a worker returned something other than a record. Give it this version of ptybout.');
      if ('refusal' in reply) throw new Error(reply.refusal);
      if (reply.record.length > 0) store(reply.record, running);
    } finally {
      await Promise.all([job.remove(), this.redis.del(cancelKey(id))]);
    }
  }
}

function store(record: Parcel, { folder, fixture }: Running): void {
  const staging = `${folder}.part`;
  const clear = () => rmSync(staging, { recursive: true, force: true });
  try {
    clear();
    unpack(record, staging);
    const { scenario, fighters } = readResult(staging);
    if (scenario !== fixture.scenario || String(fighters.map(({ name }) => name)) !== String(fixture.seats))
      throw new Error('it is the record of another battle');
    renameSync(staging, folder);
  } catch (error) {
    clear();
    throw new Error(`a worker's record for ${fixture.id} could not be kept: ${causeOf(error)}`, { cause: error });
  }
}
