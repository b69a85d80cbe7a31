import type { Arena } from '../arena/arena.ts';
import { type Door, openDoor } from '../arena/door.ts';
import { LaunchError } from '../arena/failure.ts';
import { Occupant } from '../arena/occupant.ts';
import { holdsConnection } from '../arena/proc.ts';
import type { TraceLine } from '../arena/trace.ts';
import { permissionAnswer } from '../fighters/hooks.ts';
import type { Gateway } from '../gateway/gateway.ts';
import type { Listener, Program } from '../model/arena.ts';
import type { Size } from '../model/battle.ts';
import type { Observer } from '../model/events.ts';
import { describeTermios, formatBytes, formatSeconds } from '../model/format.ts';
import { elapsed, type FighterState } from '../model/state.ts';
import type { Verifier } from '../scenario/scenario.ts';
import { watchStatus } from '../terminal/status.ts';
import type { Work } from '../workspace/root.ts';
import { Commands } from './commands.ts';
import { FloodGate } from './flood.ts';
import type { Journal } from './journal.ts';
import { Line } from './line.ts';
import { modelAccess, type Plan, type PlannedFighter } from './plan.ts';

/** All that surrounds one fighter: its PTY and emulator, its place in an arena, and its gateway. */
export class Corner {
  readonly line: Line;
  occupant?: Occupant;
  /** Why it cannot start, if its own check failed. */
  launchProblem?: string;
  /** Its processes, other than its own, that the trace has seen stop. */
  readonly stoppedChildren = new Set<number>();
  private termios = { raw: false, echo: true };
  private readonly commands: Commands;
  private readonly floodGate = new FloodGate(() =>
    this.journal.emit({
      type: 'warning',
      text: `${this.name} caused more events than can be kept, so some of its commands are missing.`,
    }),
  );
  private door?: Door;
  private gateway?: Gateway;
  private ring = () => {};
  private readonly bell = new Promise<void>((resolve) => (this.ring = resolve));

  constructor(
    readonly fighter: PlannedFighter,
    readonly work: Work,
    /** Its tests are already in the venue. */
    readonly verifier: Verifier | null,
    readonly program: Program,
    private readonly journal: Journal,
    private readonly plan: Plan,
    size: Size,
  ) {
    this.line = new Line(fighter.name, journal, size, plan.mutedQueries);
    this.line.onOutput.push(
      () =>
        this.line.outputBytes > plan.limits.output &&
        this.exceed(`printed more than ${formatBytes(plan.limits.output)}`),
    );
    this.commands = new Commands(fighter.agent !== undefined, this.observe);
    watchStatus(this.line.terminal, (report) => this.observe({ type: 'report', ...report }));
  }

  get name(): string {
    return this.fighter.name;
  }

  get state(): FighterState {
    return this.journal.state.fighters.find(({ name }) => name === this.name)!;
  }

  get isOver(): boolean {
    return Boolean(this.state.end ?? this.journal.state.halt);
  }

  observe: Observer = (sighting) => {
    if (!this.floodGate.admits(sighting)) return;
    this.journal.emit({ ...sighting, fighter: this.name });
    if (this.fighter.finishesOnReply && sighting.type === 'reply' && sighting.main && sighting.final)
      this.observe({ type: 'turn-end', background: 0 });
  };

  /** Takes the fighter as far as its gate, with its gateway open. */
  async enter(arena: Arena, tracer: string[] | undefined, onTrace: (line: TraceLine) => void): Promise<void> {
    const trace = (line: TraceLine) => {
      onTrace(line);
      this.commands.trace(line);
      if (line.is === 'termios') this.noteTermios(line);
      if (line.is !== 'stop') return;
      if (line.pid === this.occupant?.pid) this.observe({ type: 'stop', stopped: true });
      else this.stoppedChildren.add(line.pid);
    };
    try {
      this.occupant = await Occupant.enter(
        arena,
        this.program,
        { terminal: this.line.pty.slave, tracer },
        {
          trace,
          exit: (exit) => this.observe({ type: 'exit', ...exit }),
        },
      );
      const { pid } = this.occupant;
      const serve = (listener: Listener) => this.openGateway(listener, pid);
      this.door = await openDoor(arena, pid, { serve, onError: this.journal.breakDown });
    } catch (error) {
      if (!(error instanceof LaunchError)) throw error;
      this.launchProblem = error.message;
    }
  }

  /** At the bell: an agent's first model request goes through, and any other program starts. */
  release(): void {
    this.ring();
    if (!this.fighter.agent) this.occupant?.release();
  }

  /** Ends it at a limit that only the host can measure. Nobody is out before the bell. */
  exceed(detail: string): void {
    if (!this.isOver && this.journal.state.bell !== null)
      this.observe({ type: 'end', end: 'limit', seconds: elapsed(this.journal.state, this.journal.now()), detail });
  }

  /** Running out of time is no loss where its model API had it waiting, without a byte, for half of the battle. */
  checkSilence(): void {
    const seconds = this.gateway?.silence() ?? 0;
    if (this.fighter.scripted || seconds < this.plan.scenario.timeLimit / 2 || this.journal.state.halt) return;
    this.observe({
      type: 'void',
      cause: `its model API sent nothing for the last ${formatSeconds(seconds)}`,
      fix: 'Try again later, or with more --time.',
    });
  }

  commandOf(pid: number): string {
    const { command } = this.fighter.settings;
    return this.commands.commandOf(pid) ?? (typeof command === 'string' ? command : '');
  }

  /** Resolves once it is known whether its model API was failing it. */
  async awaitApi(): Promise<void> {
    await Promise.race([this.gateway?.settled(), this.journal.until(() => false)]);
  }

  /** Ends all its processes, and takes in the last of their output. */
  async stop(): Promise<void> {
    if (this.journal.state.battle.mode === 'race') await this.occupant?.arena.close();
    else await this.occupant?.evict();
    await this.occupant?.gone;
    await this.door?.close();
    this.door = this.gateway = undefined;
    this.line.pty.close();
  }

  private noteTermios({ device, raw, echo }: Extract<TraceLine, { is: 'termios' }>): void {
    const isOwn = [this.line.pty.path, '/dev/tty', '/dev/console'].includes(device);
    if (!isOwn || (raw === this.termios.raw && echo === this.termios.echo)) return;
    this.termios = { raw, echo };
    this.observe({ type: 'termios', raw, echo });
    this.line.keep({ t: this.journal.now(), direction: 'tty', change: describeTermios(this.termios) });
  }

  private async openGateway(listener: Listener, pid: number): Promise<Gateway> {
    const { agent, upstream } = this.fighter;
    const { serveGateway } = await import('../gateway/gateway.ts');
    const model = upstream && {
      ...modelAccess(this.plan, upstream, () => this.state.usage),
      services: this.fighter.services,
      bell: this.bell,
      leastReplySeconds: this.plan.scenario.leastReplySeconds,
      isOwn: agent && ((port: number) => holdsConnection(pid, port)),
      onHook: (payload: unknown) => {
        const news = agent?.readHook(payload);
        if (news) this.commands.hook(news);
        const { approve } = this.plan;
        if (news?.sighting.type !== 'ask' || approve === 'ask') return undefined;
        this.observe({ type: 'answer', by: '--approve', text: `${approve} to ${news.sighting.text}` });
        return permissionAnswer(approve === 'yes');
      },
    };
    return (this.gateway = serveGateway(listener, { hosts: this.plan.hosts, observe: this.observe, model }));
  }
}
