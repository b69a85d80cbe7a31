import type { Checks } from '../model/result.ts';

const MAX_LINE = 200;

/** Counts a verifier's TAP lines as they come. They are shown; only the reward is scored. */
export class Tally {
  readonly checks: Checks & { line: string } = { passed: 0, failed: 0, line: '' };
  private readonly decoder = new TextDecoder();
  private partial = '';

  push(chunk: Uint8Array): void {
    const lines = (this.partial + this.decoder.decode(chunk, { stream: true })).split('\n');
    this.partial = lines.pop()!.slice(0, MAX_LINE);
    for (const line of lines) {
      if (/^ok \d/.test(line)) this.checks.passed++;
      if (/^not ok \d/.test(line)) this.checks.failed++;
      this.checks.line = line.slice(0, MAX_LINE).trim() || this.checks.line;
    }
  }
}
