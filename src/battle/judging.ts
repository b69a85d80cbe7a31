import { FULL_SCORE } from '../model/verdict.ts';
import { type Trial, verify } from '../referee/verify.ts';
import type { Verifier } from '../scenario/scenario.ts';
import { copyWork } from '../workspace/copy.ts';
import { takePatch, takeStartPatch } from '../workspace/patch.ts';
import { undoTampering } from '../workspace/protect.ts';
import { homeFrom } from '../workspace/start.ts';
import type { Corner } from './corner.ts';
import type { Ground } from './ground.ts';
import type { Journal } from './journal.ts';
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
    if (isAtStake && (this.journal.state.baseline?.outcome?.score ?? 0) >= FULL_SCORE) {
      const cause = 'the verifier gives the untouched workspace a full score, so it cannot tell fighters apart';
      this.journal.emit({
        type: 'void',
        cause,
        fix: 'Add a test that fails until the task is done, with --tests or in the workspace.',
      });
    }
  }

  async work({ name, workspace, verifier }: Corner): Promise<void> {
    const { venue, start } = this.ground;
    await this.keepPatch(name, (write) => takePatch(venue, start, workspace, write));
    if (!verifier || this.journal.state.halt) return;
    // Once its patch is taken, nobody else needs a fighter's own workspace, so only a shared one is copied.
    const copy = this.plan.scenario.mode === 'shared' ? await copyWork(venue, workspace) : workspace;
    await this.verify(verifier, { subject: name }, copy);
  }

  /** `take` needs the work that was not committed, since the fighters' patches build on it. */
  async uncommitted(): Promise<void> {
    const { repo, setup } = this.plan.scenario;
    if (!repo || (repo.changed.length === 0 && setup === null)) return;
    await this.keepPatch('baseline', (write) => takeStartPatch(this.ground.venue, this.ground.start, write));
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

  private async verify(verifier: Verifier, who: Trial['who'], workspace: string): Promise<void> {
    const { journal, signal } = this;
    const { venue, start, overlay } = this.ground;
    const { scenario, hosts } = this.plan;
    const file = [who.subject, (who.baseline || !who.subject) && 'baseline', 'verify.log'].filter(Boolean).join('.');
    const log = (chunk: Buffer | string) => journal.record?.append(file, chunk);
    const home = await homeFrom(venue, start);

    journal.emit({ type: 'verify', ...who });
    const { touched, problem } = await undoTampering(
      venue,
      { scenario, start, overlay, hosts, signal },
      workspace,
      home,
    );
    if (signal.aborted) return;
    if (touched.length > 0 && who.subject)
      journal.emit({ type: 'restored', fighter: who.subject, files: touched.slice(0, 100) });
    log(problem ?? '');
    if (problem) return journal.emit({ type: 'score', ...who, score: null, problem: problem.split('\n')[0] });

    // A gateway takes as long to open as a whole arena, and a bare command with no files has no use for one.
    const needsHosts = hosts.allowed.length > 0 || scenario.folder !== null || scenario.repo !== null;
    const seconds = scenario.verifierSeconds;
    await verify(venue, {
      verifier,
      who,
      workspace,
      home,
      hosts: needsHosts ? hosts : undefined,
      seconds,
      signal,
      emit: journal.emit,
      log,
    });
  }
}
