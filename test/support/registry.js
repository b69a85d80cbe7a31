import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { npm } from './npm.js';
import { sendJson, standIn } from './upstream.js';

/** An npm registry on the loopback, which serves these real packages and all that they depend on. */
export async function serveRegistry(user, specs) {
  const folder = user.folder({ 'package.json': {} });
  await npm(['install', ...specs], folder);
  const read = (path) => JSON.parse(readFileSync(join(folder, path), 'utf8'));
  const paths = Object.keys(read('package-lock.json').packages).filter(Boolean);
  const manifests = paths.map((path) => read(`${path}/package.json`));

  return standIn((response, { url, headers }) => {
    const path = paths[/^\/-\/(\d+)\.tgz$/.exec(url)?.[1]];
    if (path)
      return response.end(
        execFileSync('tar', [
          '-C',
          join(folder, path),
          '--exclude=node_modules',
          '--transform=s,^.,package,',
          '-cz',
          '.',
        ]),
      );
    const name = decodeURIComponent(url.slice(1));
    const versions = manifests.flatMap((manifest, index) =>
      manifest.name === name
        ? [[manifest.version, { ...manifest, dist: { tarball: `http://${headers.host}/-/${index}.tgz` } }]]
        : [],
    );
    sendJson(response, versions[0] ? 200 : 404, {
      name,
      'dist-tags': { latest: versions[0]?.[0] },
      versions: Object.fromEntries(versions),
    });
  });
}
