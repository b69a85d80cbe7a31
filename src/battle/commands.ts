import type { TraceLine } from '../arena/trace.ts';
import type { HookNews } from '../fighters/fighter.ts';
import type { Observer } from '../model/events.ts';

const MAX_TEXT = 500;
/** The trace cuts long arguments, so a script is recognised by its beginning. */
const MATCH_LENGTH = 80;
const MAX_AWAITED = 64;
const MAX_UNSETTLED = 1000;

/** Turns a fighter's hooks and trace into the commands of its feed. */
export class Commands {
  /** The id of the command that each process runs. */
  private readonly running = new Map<number, string>();
  private awaited: { id: string; script: string }[] = [];
  /** The commands of which it is not yet known how they ended. */
  private readonly unsettled = new Map<string, string>();
  /** The last command that a hook announced. */
  private latest?: string;
  private count = 0;

  constructor(
    private readonly isAgent: boolean,
    private readonly observe: Observer,
  ) {}

  hook({ sighting, script }: HookNews): void {
    if (sighting.type === 'command-end') return this.settle(sighting.id, sighting.ok);
    if (sighting.type === 'command' && this.unsettled.size < MAX_UNSETTLED)
      this.unsettled.set(sighting.id, (this.latest = sighting.text));
    if (sighting.type === 'command' && script) {
      this.awaited = [...this.awaited.slice(-MAX_AWAITED), { id: sighting.id, script: script.slice(0, MATCH_LENGTH) }];
    }
    if (sighting.type === 'turn-end') {
      // A command that the agent refused to run gets no hook for its end.
      const running = new Set(this.running.values());
      for (const id of this.unsettled.keys())
        if (!running.has(id) && this.unsettled.delete(id)) this.observe({ type: 'command-end', id, ok: null });
    }
    this.observe(sighting);
  }

  trace(line: TraceLine): void {
    if (line.is === 'exit') this.end(line.pid, line.exit.code === 0);
    if (line.is !== 'exec') return;
    if (this.isAgent) return this.recognise(line.pid, line.argv);
    // A process that turns into another program, as `env` and `sh -c` do, is still the same command.
    if (this.running.has(line.pid)) return;
    const id = String(++this.count);
    this.running.set(line.pid, id);
    const text = line.argv.map(quote).join(' ').slice(0, MAX_TEXT);
    this.unsettled.set(id, text);
    this.observe({ type: 'command', id, text });
  }

  /** The command that one of the fighter's processes is, or is part of. */
  commandOf(pid: number): string | undefined {
    return this.unsettled.get(this.running.get(pid) ?? '') ?? this.latest;
  }

  /** An agent runs dozens of helpers of its own. Only the process that runs a command from a hook is followed. */
  private recognise(pid: number, argv: string[]): void {
    const match = this.awaited.find(({ script }) => argv.at(-1)?.startsWith(script));
    if (!match) return;
    this.awaited = this.awaited.filter((other) => other !== match);
    this.running.set(pid, match.id);
  }

  private end(pid: number, ok: boolean): void {
    const id = this.running.get(pid);
    if (id !== undefined) this.settle(id, ok);
    this.running.delete(pid);
  }

  /** The first word on how it ended stands: one agent follows its failure hook with the one for success. */
  private settle(id: string, ok: boolean | null): void {
    if (!this.unsettled.has(id)) return;
    if (ok !== null) this.unsettled.delete(id);
    this.observe({ type: 'command-end', id, ok });
  }
}

export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
