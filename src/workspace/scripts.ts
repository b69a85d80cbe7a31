import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Venue } from '../arena/venue.ts';

/** Copies a scenario's tests or solution, and makes its shell scripts run however they were saved. */
export async function importScripts(venue: Venue, source: string): Promise<string> {
  const folder = await venue.import(source, 'follow');
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (!entry.isFile() || !entry.name.endsWith('.sh')) continue;
    const file = join(folder, entry.name);
    const script = readFileSync(file, 'latin1');
    writeFileSync(file, script.replace(/^\xef\xbb\xbf/, '').replaceAll('\r\n', '\n'), 'latin1');
    chmodSync(file, 0o755);
  }
  return folder;
}
