import { causeOf } from '../input/error.ts';
import type { Size } from '../model/battle.ts';
import type { Result } from '../model/result.ts';
import type { State } from '../model/state.ts';
import { judge } from '../model/verdict.ts';
import { verify } from '../referee/verify.ts';
import type { Colours } from '../terminal/queries.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { takePatch } from '../workspace/patch.ts';
import type { Corner } from './corner.ts';
import { all, type Ground, layGround } from './ground.ts';
import { Journal } from './journal.ts';
import { launch } from './launch.ts';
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
    return new LiveBattle(plan, journal, await layGround(plan, journal, plan.size ?? SIZE_WITHOUT_SCREEN));
  }

  async run(): Promise<Result> {
    const { journal } = this;
    let stopWatching = () => {};
    try {
      journal.open(this.plan.folder, this.size);
      stopWatching = watchProcesses(this.ground.corners);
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
    const { corners, venue, start, verifier } = this.ground;

    if (verifier) await this.verify(null, await venue.clone(start));
    await launch(corners, journal);
    if (journal.state.halt) return;

    journal.emit({ type: 'bell' });
    for (const { fighter, occupant } of corners) if (!fighter.agent) occupant?.release();

    await all(corners.map((corner) => this.seeOut(corner).catch((error) => this.breakDown(error))));
  }

  private async seeOut(corner: Corner): Promise<void> {
    const { venue, start } = this.ground;
    const { name } = corner.fighter;
    await this.journal.until(() => corner.state.end);
    await corner.stop();

    const write = (chunk: Buffer | string) => this.journal.record?.append(`${name}.patch`, chunk);
    write('');
    const problem = await takePatch(venue, start, corner.workspace, write);
    if (problem) this.journal.emit({ type: 'warning', text: `${name}: ${problem}` });
    await this.verify(name, corner.workspace);
  }

  private async verify(subject: string | null, workspace: string): Promise<void> {
    const { venue, verifier } = this.ground;
    if (!verifier || this.state.halt) return;
    await verify(venue, {
      verifier,
      subject,
      workspace,
      seconds: this.plan.scenario.verifierSeconds,
      signal: this.halted.signal,
      emit: this.journal.emit,
      log: (chunk) => this.journal.record?.append(`${subject ?? 'baseline'}.verify.log`, chunk),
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
