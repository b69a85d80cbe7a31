import { briefingWarning } from '../fighters/briefing.ts';
import type { Size } from '../model/battle.ts';
import { needsPerson } from '../model/diagnosis.ts';
import type { Stall } from '../model/events.ts';
import type { Result } from '../model/result.ts';
import type { State } from '../model/state.ts';
import { judge } from '../model/verdict.ts';
import { assignmentFor } from '../scenario/scenario.ts';
import type { Colours } from '../terminal/queries.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Chunk } from '../terminal/traffic.ts';
import { readTop } from '../workspace/start.ts';
import { followRules } from './answers.ts';
import type { Corner } from './corner.ts';
import { watchDisk } from './disk.ts';
import { countDown, refereeDuel } from './duel.ts';
import { Ground } from './ground.ts';
import { Journal } from './journal.ts';
import { Judging } from './judging.ts';
import { launch } from './launch.ts';
import { watchMemory } from './memory.ts';
import { all, shuffled } from './order.ts';
import { describeBattle, type Plan } from './plan.ts';
import { reviewPatches } from './review.ts';
import { typeTask } from './typist.ts';
import { watchProcesses } from './watch.ts';

const SIZE_WITHOUT_SCREEN: Size = { cols: 100, rows: 30 };

export class LiveBattle {
  private size: Size;
  private readonly halted = new AbortController();

  private constructor(
    private readonly plan: Plan,
    readonly journal: Journal,
    private readonly ground: Ground,
  ) {
    this.size = plan.size ?? SIZE_WITHOUT_SCREEN;
    journal.listen(() => journal.state.halt && this.halted.abort());
  }

  /** If this fails, nothing has been started or recorded. Otherwise, `run` or `cancel` must follow. */
  static async prepare(plan: Plan, signal: AbortSignal): Promise<LiveBattle> {
    const journal = new Journal(describeBattle(plan), plan.watched);
    const battle = new LiveBattle(plan, journal, new Ground(plan, journal));
    await battle.ground.lay(battle.size, signal).catch(async (error) => {
      await battle.cancel();
      throw error;
    });
    return battle;
  }

  async run(): Promise<Result> {
    const { journal } = this;
    const stops: (() => void)[] = [];
    try {
      journal.open(this.plan.folder, this.size);
      this.noteStart();
      const { corners, venue, start } = this.ground;
      const { limits } = this.plan;
      stops.push(
        watchProcesses(corners, journal),
        watchMemory(corners, limits.memory),
        watchDisk(venue, start.workspace, corners, limits),
      );
      await this.fight().catch(journal.breakDown);
    } finally {
      for (const stop of stops) stop();
      await this.ground.clear();
    }
    const result = judge(journal.state);
    journal.emit({ type: 'verdict', result });
    return result;
  }

  /** How a battle goes. The rules in model/ say when each fighter has ended, and who has won. */
  private async fight(): Promise<void> {
    const { journal } = this;
    const { corners, overwrites } = this.ground;
    const { mode } = this.plan.scenario;
    const judging = new Judging(this.plan, this.ground, journal, this.halted.signal);
    const each = (step: (corner: Corner) => Promise<void>) =>
      all(corners.map((corner) => step(corner).catch(journal.breakDown)));

    await judging.baselines();
    for (const corner of corners) void followRules(corner, corner.fighter.answers ?? []);
    await launch(corners, journal, this.plan.watched);
    if (mode === 'duel' && this.plan.watched) await countDown(journal);
    if (journal.state.halt) return;

    journal.emit({ type: 'bell' });
    for (const corner of shuffled(corners)) corner.release();
    corners.forEach((corner, seat) => {
      const { typeTaskAt } = corner.fighter;
      if (typeTaskAt) void typeTask(corner, typeTaskAt, assignmentFor(this.plan.scenario, seat).task);
    });

    if (mode === 'duel') await refereeDuel(this.ground, journal);
    if (mode === 'shared') await each((corner) => this.seeOut(corner));
    overwrites?.close();
    await each(async (corner) => {
      await this.seeOut(corner);
      await judging.work(corner);
    });
    await judging.uncommitted();
    if (this.plan.review && !journal.state.halt)
      await reviewPatches(this.plan, this.ground, journal, this.halted.signal);
  }

  private async seeOut(corner: Corner): Promise<void> {
    await this.journal.until(() => corner.state.end);
    if (corner.state.end?.end === 'timeout') corner.checkSilence();
    await corner.stop();
  }

  private noteStart(): void {
    const { start, corners } = this.ground;
    if (start.setupLog !== null) this.journal.record?.append('setup.log', start.setupLog);
    const briefing = briefingWarning(
      this.plan.fighters.flatMap(({ agent }) => agent ?? []),
      readTop(corners[0]!.work),
    );
    const warnings = [...this.plan.warnings, ...(start.root?.warnings ?? []), ...(briefing ? [briefing] : [])];
    for (const text of warnings) this.journal.emit({ type: 'warning', text });
  }

  cancel(): Promise<void> {
    return this.ground.clear();
  }

  abort(cause: string): void {
    // The verdict is settled before any review begins, so an abort then only cuts the reviews short.
    if (this.state.reviewing > 0) this.halted.abort();
    else if (!this.state.halt) this.journal.emit({ type: 'abort', cause });
  }

  get state(): State {
    return this.journal.state;
  }

  /** Where the fighters are, for a referee that looks at their folders while they run. */
  get site(): Pick<Ground, 'venue' | 'corners'> {
    return this.ground;
  }

  get terminals(): Terminal[] {
    return this.ground.corners.map(({ line }) => line.terminal);
  }

  now(): number {
    return this.journal.now();
  }

  onChange(listener: () => void): void {
    this.journal.listen(listener);
    for (const corner of this.ground.corners) corner.line.onOutput.push(listener);
  }

  /** All terminals have one size, so that no fighter sees more than another. */
  fit(size: Size): void {
    if (this.plan.size || (size.cols === this.size.cols && size.rows === this.size.rows)) return;
    this.size = size;
    this.journal.emit({ type: 'resize', ...size });
    for (const { line, state } of this.ground.corners) if (!state.end) line.resize(size);
  }

  setColours(colours: Partial<Colours>): void {
    for (const { line } of this.ground.corners) line.colours = { ...line.colours, ...colours };
  }

  traffic(seat: number): Chunk[] {
    return this.ground.corners[seat]!.line.recent;
  }

  /** Gives a person one fighter's keyboard. The battle counts as assisted from their first key on. */
  takeOver(seat: number): { type(keys: Buffer): void; release(): void } {
    const corner = this.ground.corners[seat]!;
    let [hasTyped, answered] = [false, undefined as Stall | undefined];
    corner.observe({ type: 'takeover', held: true });
    return {
      release: () => corner.observe({ type: 'takeover', held: false }),
      type(keys) {
        const { stall } = corner.state;
        const prompt = stall && needsPerson(stall) ? stall : undefined;
        if (!hasTyped || (prompt && prompt !== answered)) {
          corner.observe({
            type: 'answer',
            by: 'person',
            text: prompt ? `typed at its ${prompt.kind} prompt` : 'typed',
          });
          [hasTyped, answered] = [true, prompt];
        }
        corner.line.send(keys);
      },
    };
  }
}
