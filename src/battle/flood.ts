import type { Sighting } from '../model/events.ts';

/** A build runs some hundreds of commands a second, for a while. */
const PER_SECOND = 500;
const BURST = 10_000;
/** What a fighter can cause at will, with an escape sequence, a hook or a loop. */
const CHEAP: Sighting['type'][] = [
  'report',
  'turn-end',
  'ask',
  'answer',
  'command',
  'command-end',
  'termios',
  'compaction',
  'refusal',
];

/** Keeps a fighter from burying the record, and the monitor, in events. */
export class FloodGate {
  private credit = BURST;
  private at = performance.now();
  private hasDropped = false;

  constructor(private readonly onFirstDrop: () => void) {}

  admits({ type }: Sighting): boolean {
    if (!CHEAP.includes(type)) return true;
    const now = performance.now();
    this.credit = Math.min(BURST, this.credit + ((now - this.at) / 1000) * PER_SECOND);
    this.at = now;
    if (this.credit >= 1) return Boolean(this.credit--);
    if (!this.hasDropped) this.onFirstDrop();
    this.hasDropped = true;
    return false;
  }
}
