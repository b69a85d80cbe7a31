import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../input/error.ts';
import { cacheFolder } from '../input/paths.ts';
import type { ImageSource } from '../model/arena.ts';
import { candidates, type Engine, findEngine, imageId, IN_CONTAINER, NO_ENGINE, runStep } from './engine.ts';

const config = z.object({
  Env: z.array(z.string()).nullish(),
  WorkingDir: z.string().nullish(),
  User: z.string().nullish(),
  Entrypoint: z.array(z.string()).nullish(),
});

/** An image's files as one archive, and its settings. */
export interface ExportedImage extends z.infer<typeof config> {
  id: string;
  archive: string;
}

export const imagesFolder = () => join(cacheFolder(), 'images');

/** Builds or pulls an image once, and keeps it. Inside the container, it can only find what the host has kept. */
export async function exportImage(source: ImageSource, signal: AbortSignal): Promise<ExportedImage> {
  const key = createHash('sha256')
    .update(source.name ?? source.build!.hash)
    .digest('hex')
    .slice(0, 24);
  const note = join(imagesFolder(), `${key}.json`);
  const kept = existsSync(note) ? (JSON.parse(readFileSync(note, 'utf8')) as ExportedImage) : undefined;
  const archiveOf = (id: string) => join(imagesFolder(), `${id}.tar`);
  if (kept && existsSync(archiveOf(kept.id)) && !(await hasMoved(source, kept.id)))
    return { ...kept, archive: archiveOf(kept.id) };

  const engine = await findEngine();
  if (!engine) throw new InputError(`this scenario runs in an image, and no container engine answers. ${NO_ENGINE}`);
  const tag = await obtain(engine, source, `localhost/ptybout-task:${key}`, signal);
  const { execa } = await import('execa');
  const ask = async (...args: string[]) => (await execa(engine.command, args, { cancelSignal: signal })).stdout;
  const id = (await imageId(engine.command, tag))!;
  const settings = config.parse(JSON.parse(await ask('image', 'inspect', '--format', '{{json .Config}}', tag)));

  mkdirSync(imagesFolder(), { recursive: true });
  const part = `${archiveOf(id)}.part-${process.pid}`;
  const container = await ask('create', '--network=none', tag, 'true');
  try {
    await runStep(
      engine,
      `exporting ${source.name ?? "the scenario's image"}`,
      ['export', '--output', part, container],
      { signal },
    );
    renameSync(part, archiveOf(id));
  } finally {
    rmSync(part, { force: true });
    await execa(engine.command, ['rm', '--volumes', container], { reject: false });
  }
  writeFileSync(part, JSON.stringify({ id, ...settings }));
  renameSync(part, note);
  return { id, archive: archiveOf(id), ...settings };
}

/** A name can be given to a newer image. A build is known by the hash of its folder, which cannot. */
async function hasMoved({ name }: ImageSource, id: string): Promise<boolean> {
  for (const command of name && !IN_CONTAINER ? candidates() : []) {
    const now = await imageId(command, name!);
    if (now) return now !== id;
  }
  return false;
}

/** As in Harbor, a named image comes before the Dockerfile. Here the Dockerfile also stands in for one that cannot be had. */
async function obtain(engine: Engine, { name, build }: ImageSource, tag: string, signal: AbortSignal): Promise<string> {
  try {
    if (name && !(await imageId(engine.command, name)))
      await runStep(engine, `pulling ${name}`, ['pull', name], { signal });
    if (name) return name;
  } catch (error) {
    if (!build || signal.aborted) throw error;
  }
  const { file, folder, seconds } = build!;
  await runStep(engine, `building ${file}`, ['build', '--tag', tag, '--file', file, folder], { signal, seconds });
  return tag;
}
