import { execa } from 'execa';

/** npm with the machine's registry settings, and no other part of the environment. */
export const NPM_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(PATH|HOME|NODE_EXTRA_CA_CERTS|(https?|no)_proxy|npm_config_(registry|cafile|nodedir))$/i.test(name),
  ),
);

export function npm(args, cwd) {
  return execa('npm', [...args, '--no-audit', '--no-fund', '--ignore-scripts'], {
    cwd,
    env: NPM_ENV,
    extendEnv: false,
  });
}

/** Unpacks a package from the registry into a folder. */
export async function unpack(spec, folder) {
  const { stdout: tarball } = await npm(['pack', '--silent', spec], folder);
  await execa('tar', ['xf', tarball, '--strip-components=1'], { cwd: folder });
  await execa('rm', [tarball], { cwd: folder });
}
