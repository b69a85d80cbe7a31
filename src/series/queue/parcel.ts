import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';

/** Redis takes no value above 512 MB, and base64 adds a third. */
const MAX_MEGABYTES = 256;
const MAX_BYTES = MAX_MEGABYTES * 2 ** 20;

export const fileName = z.string().refine((name) => /^[^/\0]+$/.test(name) && name !== '.' && name !== '..');
const path = z.string().refine((text) => text.split('/').every((name) => fileName.safeParse(name).success));

/** A folder, as it travels through the queue. `data` is gzip in base64. */
export const parcelSchema = z.array(
  z.discriminatedUnion('is', [
    z.strictObject({ is: z.literal('folder'), path }),
    z.strictObject({ is: z.literal('file'), path, data: z.string(), runs: z.boolean() }),
    z.strictObject({ is: z.literal('link'), path, target: z.string() }),
  ]),
);

export type Parcel = z.infer<typeof parcelSchema>;

/** Packs these names of a folder, with all below them. A link that is not kept travels as what it points to. */
export function pack(folder: string, names = readdirSync(folder), keepsLink?: (path: string) => boolean): Parcel {
  let bytes = 0;
  const take = (path: string): Parcel => {
    const full = join(folder, path);
    const stats = (keepsLink?.(path) ? lstatSync : statSync)(full);
    if (stats.isSymbolicLink()) return [{ is: 'link', path, target: readlinkSync(full) }];
    if (stats.isDirectory())
      return [{ is: 'folder', path }, ...readdirSync(full).flatMap((name) => take(`${path}/${name}`))];
    if (!stats.isFile()) return [];
    if ((bytes += stats.size) > MAX_BYTES) throw new Error(`it holds over ${MAX_MEGABYTES} MB`);
    return [
      { is: 'file', path, data: gzipSync(readFileSync(full)).toString('base64'), runs: (stats.mode & 0o100) > 0 },
    ];
  };
  return names.flatMap(take);
}

/** Into a new folder. Links are made last, when every parent is a real folder, so nothing is written through one. */
export function unpack(parcel: Parcel, folder: string): void {
  mkdirSync(folder);
  let room = MAX_BYTES;
  for (const entry of parcel) {
    const full = join(folder, entry.path);
    mkdirSync(entry.is === 'folder' ? full : dirname(full), { recursive: true });
    if (entry.is !== 'file') continue;
    const content = gunzipSync(Buffer.from(entry.data, 'base64'), { maxOutputLength: Math.max(1, room) });
    room -= content.length;
    writeFileSync(full, content, { flag: 'wx', mode: entry.runs ? 0o755 : 0o644 });
  }
  for (const entry of parcel) if (entry.is === 'link') symlinkSync(entry.target, join(folder, entry.path));
}
