import { causeOf } from '../input/error.ts';
import type { Size } from '../model/battle.ts';
import type { Result } from '../model/result.ts';
import type { State } from '../model/state.ts';
import { judge } from '../model/verdict.ts';
import { type Trial, verify } from '../referee/verify.ts';
import type { Verifier } from '../scenario/scenario.ts';
import type { Colours } from '../terminal/queries.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { copyWork } from '../workspace/copy.ts';
import { takePatch } from '../workspace/patch.ts';
import type { Corner } from './corner.ts';
import { countDown, refereeDuel } from './duel.ts';
import { Ground } from './ground.ts';
import { Journal } from './journal.ts';
import { launch } from './launch.ts';
import { all, shuffled } from './order.ts';
import { describeBattle, type Plan } from './plan.ts';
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
  static async prepare(plan: Plan): Promise<LiveBattle> {
    const journal = new Journal(describeBattle(plan), plan);
    const battle = new LiveBattle(plan, journal, new Ground(plan, journal));
    await battle.ground.lay(battle.size).catch(async (error) => {
      await battle.cancel();
      throw error;
    });
    return battle;
  }

  async run(): Promise<Result> {
    const { journal } = this;
    let stopWatching = () => {};
    try {
      journal.open(this.plan.folder, this.size);
      stopWatching = watchProcesses(this.ground.corners, this.plan.scenario.mode);
      await this.fight().catch((error) => this.breakDown(error));
    } finally {
      stopWatching();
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
    const each = (step: (corner: Corner) => Promise<void>) =>
      all(corners.map((corner) => step(corner).catch((error) => this.breakDown(error))));

    await this.verifyBaselines();
    await launch(corners, journal);
    if (mode === 'duel' && this.plan.watched) await countDown(journal);
    if (journal.state.halt) return;

    journal.emit({ type: 'bell' });
    for (const corner of shuffled(corners)) corner.release();

    if (mode === 'duel') await refereeDuel(corners, journal);
    if (mode === 'shared') await each((corner) => this.seeOut(corner));
    overwrites?.close();
    await each(async (corner) => {
      await this.seeOut(corner);
      await this.judgeWork(corner);
    });
  }

  private async seeOut(corner: Corner): Promise<void> {
    await this.journal.until(() => corner.state.end);
    await corner.stop();
  }

  private async verifyBaselines(): Promise<void> {
    const { corners, venue, start } = this.ground;
    const ownVerifiers = this.plan.scenario.seats.length > 0;
    for (const { name, verifier } of ownVerifiers ? corners : corners.slice(0, 1)) {
      const who = ownVerifiers ? { subject: name, baseline: true } : { subject: null };
      if (verifier) await this.verify(verifier, who, await venue.clone(start));
    }
  }

  private async judgeWork({ name, workspace, verifier }: Corner): Promise<void> {
    const { venue, start } = this.ground;
    const write = (chunk: Buffer | string) => this.journal.record?.append(`${name}.patch`, chunk);
    write('');
    const problem = await takePatch(venue, start, workspace, write);
    if (problem) this.journal.emit({ type: 'warning', text: `${name}: ${problem}` });
    if (!verifier || this.state.halt) return;
    // Once its patch is taken, nobody else needs a fighter's own workspace, so only a shared one is copied.
    const copy = this.plan.scenario.mode === 'shared' ? await copyWork(venue, workspace) : workspace;
    await this.verify(verifier, { subject: name }, copy);
  }

  private verify(verifier: Verifier, who: Trial['who'], workspace: string): Promise<void> {
    const log = [who.subject, (who.baseline || !who.subject) && 'baseline', 'verify.log'].filter(Boolean).join('.');
    return verify(this.ground.venue, {
      verifier,
      who,
      workspace,
      seconds: this.plan.scenario.verifierSeconds,
      signal: this.halted.signal,
      emit: this.journal.emit,
      log: (chunk) => this.journal.record?.append(log, chunk),
    });
  }

  /** A fault of the machine's, or of ours, is nobody's loss. */
  private breakDown(error: unknown): void {
    this.journal.emit({ type: 'void', cause: `the referee failed: ${causeOf(error)}`, fix: 'Run the battle again.' });
  }

  cancel(): Promise<void> {
    return this.ground.clear();
  }

  abort(cause: string): void {
    if (!this.state.halt) this.journal.emit({ type: 'abort', cause });
  }

  get state(): State {
    return this.journal.state;
  }

  get terminals(): Terminal[] {
    return this.ground.corners.map(({ terminal }) => terminal);
  }

  now(): number {
    return this.journal.now();
  }

  onChange(listener: () => void): void {
    this.journal.listen(listener);
    for (const corner of this.ground.corners) corner.onOutput = listener;
  }

  /** All terminals have one size, so that no fighter sees more than another. */
  fit(size: Size): void {
    if (this.plan.size || (size.cols === this.size.cols && size.rows === this.size.rows)) return;
    this.size = size;
    this.journal.emit({ type: 'resize', ...size });
    for (const corner of this.ground.corners) corner.resize(size);
  }

  setColours(colours: Partial<Colours>): void {
    for (const corner of this.ground.corners) corner.colours = { ...corner.colours, ...colours };
  }
}
