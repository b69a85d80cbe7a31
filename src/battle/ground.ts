import { Arena } from '../arena/arena.ts';
import { Occupant } from '../arena/occupant.ts';
import { tracerFor } from '../arena/trace.ts';
import { Venue } from '../arena/venue.ts';
import type { Program } from '../model/arena.ts';
import type { Size } from '../model/battle.ts';
import { reserveFolder } from '../record/folder.ts';
import { assignmentFor, type Verifier } from '../scenario/scenario.ts';
import { Overwrites } from '../workspace/overwrites.ts';
import { placeOf, type Work } from '../workspace/root.ts';
import { importScripts } from '../workspace/scripts.ts';
import { layStart, type Start } from '../workspace/start.ts';
import { bystanderProgram } from './bystanders.ts';
import { Corner } from './corner.ts';
import { furnish } from './furnish.ts';
import type { Journal } from './journal.ts';
import { all, shuffled } from './order.ts';
import type { Plan } from './plan.ts';
import { type Party, Signals } from './signals.ts';

/** All that a battle holds on the host. Once it is laid, each fighter waits at its gate, and none has run anything. */
export class Ground {
  readonly venue: Venue;
  start!: Start;
  /** The hidden tests of `--tests`. */
  overlay: string | null = null;
  corners: Corner[] = [];
  /** Those whose trace has not yet told of their end. */
  readonly bystanders = new Map<string, Occupant>();
  overwrites?: Overwrites;
  private readonly releases: (() => unknown)[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly journal: Journal,
  ) {
    const { mounts, env, hosts, folder, scenario } = plan;
    const hidden = [folder, scenario.folder, scenario.overlay, scenario.repo?.path].flatMap((path) => path ?? []);
    this.venue = new Venue({
      mounts,
      env: { BATTLE_PROCESSES: String(plan.limits.processes), ...hosts.environment, ...scenario.env.all, ...env },
      hidden,
    });
    this.releases.push(() => this.venue.close());
  }

  async lay(size: Size, signal: AbortSignal): Promise<void> {
    const { plan, venue, journal } = this;
    const { scenario } = plan;
    this.releases.push(reserveFolder(plan.folder));
    const copies = (scenario.mode === 'shared' ? 1 : plan.fighters.length) + (scenario.verifier ? 1 : 0);
    const start = (this.start = await layStart(venue, scenario, { hosts: plan.hosts, copies, signal }));
    const laid = start.workspace.catch(journal.breakDown);
    this.releases.push(() => laid);
    if (scenario.overlay) this.overlay = await venue.import(scenario.overlay, 'follow');
    const shared = scenario.mode === 'shared' ? await start.copy() : undefined;
    if (shared) this.overwrites = new Overwrites(await start.workspace, shared.workspace, journal.emit);
    this.releases.push(() => this.overwrites?.close());

    const [verifiers, seats] = await all([
      this.importVerifiers(),
      all(
        plan.fighters.map(async (_, seat) => {
          const work = shared ?? (await start.copy());
          // The baseline is next, and the arena that it starts from can open meanwhile.
          venue.arenaForJob(placeOf(start.root, work)).catch(() => {});
          return { work, program: await this.programFor(seat, work) };
        }),
      ),
    ]);
    const arenas = scenario.mode === 'race' ? seats.map(({ program }) => this.openArena([program])) : undefined;
    this.corners = seats.map(({ work, program }, seat) => {
      const corner = new Corner(plan.fighters[seat]!, work, verifiers[seat]!, program, journal, plan, size);
      this.releases.push(() => corner.stop());
      return corner;
    });
    const tracer = plan.traced ? tracerFor('race') : undefined;
    await (arenas
      ? all(this.corners.map(async (corner, seat) => corner.enter(await arenas[seat]!, tracer, () => {})))
      : this.enterTogether());
  }

  /** Releases it all, in reverse order. */
  async clear(): Promise<void> {
    for (const release of this.releases.splice(0).reverse()) await release();
  }

  private async programFor(seat: number, work: Work): Promise<Program> {
    const { fighters, scenario, term } = this.plan;
    const fighter = fighters[seat]!;
    const { task, solution } = assignmentFor(scenario, seat);
    const roster = fighters
      .map(({ name, program }) => `${name} ${program.argv[0]}\n`)
      .sort()
      .join('');
    const program = await furnish(this.venue, this.start, fighter, {
      task,
      work,
      files: { '/battle/fighters': roster },
    });
    if (fighter.kind === 'oracle' && solution)
      program.mounts.push({ from: await importScripts(this.venue, solution), to: '/solution' });
    const env = {
      TERM: term,
      ...(term.endsWith('256color') && { COLORTERM: 'truecolor' }),
      BATTLE_MODE: scenario.mode,
      BATTLE_FIGHTER: fighter.name,
    };
    return { ...program, env: { ...env, ...program.env, ...(fighter.kind === 'oracle' && scenario.env.solution) } };
  }

  /** Each seat's verifier, with its tests in the venue. */
  private importVerifiers(): Promise<(Verifier | null)[]> {
    const { scenario, fighters } = this.plan;
    const imports = new Map<string, Promise<string>>();
    return all(
      fighters.map(async (_, seat) => {
        const { verifier } = assignmentFor(scenario, seat);
        if (!verifier || !('tests' in verifier)) return verifier;
        if (!imports.has(verifier.tests)) imports.set(verifier.tests, importScripts(this.venue, verifier.tests));
        return { tests: await imports.get(verifier.tests)! };
      }),
    );
  }

  private openArena(programs: Program[]): Promise<Arena> {
    const arena = Arena.open(this.venue, programs);
    const opened = arena.catch(() => undefined);
    this.releases.push(async () => (await opened)?.close());
    return arena;
  }

  private async enterTogether(): Promise<void> {
    const { journal, corners, overwrites } = this;
    const bystanders = journal.state.battle.bystanders.map((name) => ({
      name,
      program: bystanderProgram(this.venue, name),
    }));
    const arena = await this.openArena([...corners, ...bystanders].map(({ program }) => program));
    const tracer = tracerFor(this.plan.scenario.mode);
    const signals = new Signals(journal.emit);

    const enterFighter = async (corner: Corner): Promise<Party> => {
      await corner.enter(arena, tracer, (line) => {
        signals.trace(corner, line);
        overwrites?.trace(corner.name, line);
      });
      return corner;
    };
    const enterBystander = async ({ name, program }: (typeof bystanders)[number]): Promise<Party> => {
      const occupant = await Occupant.enter(
        arena,
        program,
        { tracer },
        {
          trace: () => {},
          exit: (exit) => {
            this.bystanders.delete(name);
            journal.emit({ type: 'bystander-exit', name, ...exit });
          },
        },
      );
      occupant.release();
      this.bystanders.set(name, occupant);
      void occupant.gone.then(() => this.bystanders.delete(name));
      return { name, occupant };
    };
    for (const party of shuffled([...corners, ...bystanders])) {
      signals.parties.push(await (party instanceof Corner ? enterFighter(party) : enterBystander(party)));
    }
  }
}
