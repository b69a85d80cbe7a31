import { LaunchError, SandboxError } from '../arena/failure.ts';
import { allowingFix, FULL_SCORE, REFUSED_VERIFIER } from '../model/verdict.ts';
import { type Trial, verify } from '../referee/verify.ts';
import type { Verifier } from '../scenario/scenario.ts';
import { copyWork } from '../workspace/copy.ts';
import { takePatch, takeStartPatch } from '../workspace/patch.ts';
import { undoTampering } from '../workspace/protect.ts';
import { placeOf, withLayer, type Work } from '../workspace/root.ts';
import { homeFrom } from '../workspace/start.ts';
import type { Corner } from './corner.ts';
import type { Ground } from './ground.ts';
import type { Journal } from './journal.ts';
import { all } from './order.ts';
import type { Plan } from './plan.ts';

/** Takes each workspace from the ground to the verifier. */
export class Judging {
  constructor(
    private readonly plan: Plan,
    private readonly ground: Ground,
    private readonly journal: Journal,
    private readonly signal: AbortSignal,
  ) {}

  async baselines(): Promise<void> {
    const { corners, start } = this.ground;
    const { scenario, fighters } = this.plan;
    const ownVerifiers = scenario.seats.length > 0;
    for (const { name, verifier } of ownVerifiers ? corners : corners.slice(0, 1)) {
      const who = ownVerifiers ? { subject: name, baseline: true } : { subject: null };
      if (verifier) await this.verify(verifier, who, await start.copy());
    }
    const isAtStake = scenario.repo || fighters.some(({ api, scripted }) => api && !scripted);
    const { score, needs } = this.journal.state.baseline?.outcome ?? {};
    if (isAtStake && needs && !score && scenario.verifier && 'tests' in scenario.verifier) {
      this.journal.emit({ type: 'void', cause: REFUSED_VERIFIER, fix: allowingFix(needs) });
    }
    if (isAtStake && (score ?? 0) >= FULL_SCORE) {
      const cause = 'the verifier gives the untouched workspace a full score, so it cannot tell fighters apart';
      this.journal.emit({
        type: 'void',
        cause,
        fix: 'Add a test that fails until the task is done, with --tests or in the workspace.',
      });
    }
  }

  async work({ name, work, verifier }: Corner): Promise<void> {
    const { venue, start } = this.ground;
    const patched = this.keepPatch(name, (write) => takePatch(venue, start, work, write));
    // A verifier changes a workspace, but only reads a layer.
    if (start.root?.hasWorkspace !== false) await patched;
    await all([patched, this.score(name, work, verifier)]);
  }

  private async score(name: string, work: Work, verifier: Verifier | null): Promise<void> {
    const { venue, start } = this.ground;
    if (!verifier || this.journal.state.halt) return;
    // Once its patch is taken, nobody else needs a fighter's own workspace, so only a shared one is copied.
    const workspace = this.plan.scenario.mode === 'shared' ? await copyWork(venue, work.workspace) : work.workspace;
    try {
      await this.verify(verifier, { subject: name }, withLayer(venue, start.root, { ...work, workspace }));
    } catch (error) {
      // In an image, a fighter can break the very programs that start an arena. That is its loss, and no void.
      if (!start.root || !(error instanceof SandboxError || error instanceof LaunchError)) throw error;
      const problem = 'it could not start in what the fighter left';
      this.journal.emit({ type: 'score', subject: name, score: null, problem });
    }
  }

  /** `take` needs the work that was not committed, since the fighters' patches build on it. */
  async uncommitted(): Promise<void> {
    const { repo, setup } = this.plan.scenario;
    if (!repo || (repo.changed.length === 0 && setup === null)) return;
    await this.keepPatch('baseline', (write) =>
      takeStartPatch(this.ground.venue, this.ground.start, repo.commit, write),
    );
  }

  private async keepPatch(
    name: string,
    take: (write: (chunk: Buffer) => void) => Promise<string | undefined>,
  ): Promise<void> {
    const write = (chunk: Buffer | string) => this.journal.record?.append(`${name}.patch`, chunk);
    write('');
    const problem = await take(write);
    if (problem) this.journal.emit({ type: 'warning', text: `${name}: ${problem}` });
  }

  private async verify(verifier: Verifier, who: Trial['who'], work: Work): Promise<void> {
    const { journal, signal } = this;
    const { venue, start, overlay } = this.ground;
    const { scenario, hosts } = this.plan;
    const isBaseline = who.baseline || !who.subject;
    const file = [who.subject, isBaseline && 'baseline', 'verify.log'].filter(Boolean).join('.');
    const log = (chunk: Buffer | string) => journal.record?.append(file, chunk);
    const home = await homeFrom(venue, start);

    journal.emit({ type: 'verify', ...who });
    const guard = { scenario, start, overlay, hosts, signal };
    const { touched = [], problem } = isBaseline && !overlay ? {} : await undoTampering(venue, guard, work, home);
    if (signal.aborted) return;
    if (touched.length > 0 && who.subject)
      journal.emit({ type: 'restored', fighter: who.subject, files: touched.slice(0, 100) });
    log(problem ?? '');
    if (problem) return journal.emit({ type: 'score', ...who, score: null, problem: problem.split('\n')[0] });

    await verify(venue, {
      verifier,
      who,
      place: placeOf(start.root, work),
      env: scenario.env.verifier,
      home,
      hosts,
      seconds: scenario.verifierSeconds,
      signal,
      emit: journal.emit,
      log,
    });
  }
}
