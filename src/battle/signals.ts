import type { Occupant } from '../arena/occupant.ts';
import { statusField } from '../arena/proc.ts';
import type { Aim, TraceLine } from '../arena/trace.ts';
import { HARMLESS } from '../model/blows.ts';
import type { EventOf } from '../model/events.ts';

/** A blow that repeats is passed on this often. */
const REPEAT_MS = 200;
/** A target that died at once is known by its exit, which its own trace reports a moment later. */
const LATE_MS = 40;
const MAX_REMEMBERED = 10_000;
/** Bun sends this to its own threads as it runs, and an agent may be built on Bun. */
const PAUSES_THREAD = 'SIGPWR';

/** A fighter or a bystander. */
export interface Party {
  name: string;
  occupant?: Occupant;
  /** The command that this process of the party is running. */
  commandOf?: (pid: number) => string;
}

type Hit = { party: Party; main: boolean };

/** Turns the signals in each fighter's trace into who struck whom. */
export class Signals {
  readonly parties: Party[] = [];
  private readonly exited = new Map<number, Party>();
  private readonly passedAt = new Map<string, number>();

  constructor(private readonly emit: (event: EventOf<'blow'>) => void) {}

  trace(sender: Party, line: TraceLine): void {
    if (line.is === 'exit') this.remember(line.pid, sender);
    if (line.is !== 'signal') return;
    const { aim, signal, pid } = line;
    const command = sender.commandOf?.(pid) ?? '';
    const strike = (hits: Hit[]) => {
      for (const { party, main } of hits) {
        // What a fighter does to its own children, or harmlessly to itself, is its own business.
        if (party !== sender || (main && !HARMLESS.test(signal) && signal !== PAUSES_THREAD))
          this.pass({ type: 'blow', fighter: sender.name, target: party.name, main, signal, command });
      }
    };
    const hits = this.resolve(sender, pid, aim);
    if (hits.length > 0) strike(hits);
    else setTimeout(() => strike(this.resolve(sender, pid, aim)), LATE_MS).unref();
  }

  private resolve(sender: Party, senderPid: number, aim: Aim): Hit[] {
    if (aim === 'all') return this.parties.map((party) => ({ party, main: party.occupant?.pid !== senderPid }));
    if (aim.innerPid === 0) return [{ party: sender, main: true }];
    // A signal to any thread goes to its whole process.
    const pid = aim.pid && Number(statusField(aim.pid, 'Tgid') ?? aim.pid);
    const main = this.parties.find(({ occupant }) =>
      pid ? occupant?.pid === pid : occupant?.innerPid === aim.innerPid,
    );
    const party =
      main ?? (pid && (this.parties.find(({ occupant }) => occupant?.started(pid)) ?? this.exited.get(pid)));
    return party ? [{ party, main: party === main }] : [];
  }

  private pass(blow: EventOf<'blow'>): void {
    const key = [blow.fighter, blow.target, blow.main, blow.signal].join('/');
    if (performance.now() - (this.passedAt.get(key) ?? -Infinity) < REPEAT_MS) return;
    this.passedAt.set(key, performance.now());
    this.emit(blow);
  }

  private remember(pid: number, party: Party): void {
    if (this.exited.size >= MAX_REMEMBERED) this.exited.clear();
    this.exited.set(pid, party);
  }
}
