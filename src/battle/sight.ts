import { commandLineOf, statusField } from '../arena/proc.ts';
import { findReader } from '../arena/readers.ts';
import type { EventOf } from '../model/events.ts';
import { runningCommands } from '../model/state.ts';
import type { Corner } from './corner.ts';

type Sight = Omit<EventOf<'sight'>, 'type' | 'fighter'>;

const NOTHING: Sight = { is: null, text: '', process: '' };
/** What the agents' first-run, trust and login dialogs have in common. */
const DIALOG =
  /trust (this|the)|sign in|log ?in\b|api key\b.*\?|choose the|press enter|enter to confirm|enter continue/i;

/** Looks at one fighter's processes, and last of all at its screen, for what holds it up. */
export class Lookout {
  private outputBytes = -1;
  private previous = NOTHING;

  constructor(private readonly corner: Corner) {}

  /** Only what two looks in a row find is reported, so a passing moment is not. */
  look(): void {
    const { state, line, observe } = this.corner;
    const isStill = this.outputBytes === line.outputBytes;
    const [previous, sight] = [this.previous, this.find()];
    [this.outputBytes, this.previous] = [line.outputBytes, sight];

    const lasts = isSame(sight, previous) && (isStill || state.agent);
    const current = lasts ? sight : NOTHING;
    if (!isSame(current, state.sight ?? NOTHING)) observe({ type: 'sight', ...current });
  }

  private find(): Sight {
    const { state, line, occupant, stoppedChildren } = this.corner;
    for (const pid of stoppedChildren) {
      if (/^t/i.test(statusField(pid, 'State') ?? '')) return { is: 'stopped', text: '', process: nameOf(pid) };
      stoppedChildren.delete(pid);
    }
    if (state.agent && !state.ready) return this.beforeReady();

    // An agent listens to its own terminal all the time, and says for itself when it needs a person.
    const reader =
      state.agent && runningCommands(state).length === 0 ? undefined : findReader(occupant!.pid, !state.agent);
    if (reader === undefined) return NOTHING;
    if (state.agent) return { is: 'reading', text: '', process: nameOf(reader) };
    const query = line.unansweredQuery();
    return { is: query ? 'query' : 'reading', text: query?.about ?? line.terminal.prompt(), process: nameOf(reader) };
  }

  private beforeReady(): Sight {
    const { line } = this.corner;
    const words = line.terminal.lines().find((row) => DIALOG.test(row));
    if (words) return { is: 'dialog', text: words.trim(), process: '' };
    const query = this.outputBytes === line.outputBytes ? line.unansweredQuery() : undefined;
    return query ? { is: 'query', text: query.about, process: '' } : NOTHING;
  }
}

function isSame(a: Sight, b: Sight): boolean {
  return a.is === b.is && a.text === b.text && a.process === b.process;
}

function nameOf(pid: number): string {
  return `\`${commandLineOf(pid).slice(0, 80)}\``;
}
