import { writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { shell } from '../arena/spawn.ts';
import { AS_ARENA_USER } from '../arena/user.ts';
import type { Venue } from '../arena/venue.ts';
import { causeOf, InputError } from '../input/error.ts';
import type { Repo } from '../scenario/repo.ts';
import { copyHistory } from './history.ts';

const PACK = 'tar -C "$1" --null --no-recursion --hard-dereference --mode=u+rw,ug-s -T "$2.list" -cf "$2.tar"';
const UNPACK = `cd "$2"; for part in "$1"/*.tar; do ${AS_ARENA_USER.join(' ')} tar -xpf - <"$part"; done`;
/** Files that are not in the cache come from the disk one at a time, so a large repository gets several readers. */
const FILES_PER_READER = 4000;
const MAX_READERS = 10;

/**
 * Copies of the repository as it stands, with HEAD's history and nothing else of its .git. The original is only read,
 * and only once: unpacking an archive takes half the system calls of a copy, and all copies come out the same.
 * `count` of them are ready at once, and one more follows.
 */
export async function copyRepo(
  venue: Venue,
  repo: Repo,
  count: number,
): Promise<{ ready: string[]; last: Promise<string> }> {
  const store = venue.folder();
  const finish = async (steps: Promise<void>[]) => {
    for (const outcome of await Promise.allSettled(steps)) {
      if (outcome.status === 'rejected') throw new InputError(`cannot copy ${repo.path}: ${causeOf(outcome.reason)}`);
    }
  };
  const unpack = async (length: number) => {
    const folders = Array.from({ length }, () => venue.folder());
    await finish(folders.map((folder) => shell(UNPACK, store, folder)));
    return folders;
  };
  await finish([...packFiles(repo, store), packHistory(repo, store)]);
  const ready = await unpack(count);
  return { ready, last: unpack(1).then(async ([folder]) => (await rm(store, { recursive: true }), folder!)) };
}

function packFiles({ path, files }: Repo, store: string): Promise<void>[] {
  const size = Math.max(FILES_PER_READER, Math.ceil(files.length / MAX_READERS));
  return Array.from({ length: Math.ceil(files.length / size) }, (_, index) => {
    const part = join(store, `files-${index}`);
    writeFileSync(`${part}.list`, files.slice(index * size, (index + 1) * size).join('\0'), 'latin1');
    return shell(PACK, path, part);
  });
}

async function packHistory(repo: Repo, store: string): Promise<void> {
  await copyHistory(repo, store);
  await shell('tar -C "$1" -cf "$1/history.tar" .git', store);
}
