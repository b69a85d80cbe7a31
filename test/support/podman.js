import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import { installMissing } from '../../src/host/packages.js';
import { SYSTEM_PATH } from '../../src/input/system.js';
import { AGENTS, ROOT, User } from './user.js';

const NAME = 'ptybout-test';
/** Kept between runs, since its images take minutes to build. */
const HOME = `/var/tmp/${NAME}`;
export const BASE = 'localhost/ptybout-base';

const asRoot = (script) =>
  execa('bash', ['-euo', 'pipefail', '-c', script], { env: { PATH: SYSTEM_PATH }, extendEnv: false, stdin: 'ignore' });
const idOf = (flag) => Number(execaSync('id', [flag, NAME]).stdout);

/** These work on any kernel, with no systemd and on either version of cgroups. */
const ENGINE_SETTINGS =
  '[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "file"\n[containers]\nlog_driver = "none"\n';

/** An ordinary user with rootless Podman, and a copy of the built package. */
export class PodmanUser extends User {
  constructor(env = {}) {
    const own = {
      XDG_DATA_HOME: `${HOME}/data`,
      XDG_CACHE_HOME: `${HOME}/cache`,
      XDG_RUNTIME_DIR: `${HOME}/run`,
      CONTAINERS_CONF: `${HOME}/containers.conf`,
    };
    super({
      env: {
        ...own,
        BUILDAH_ISOLATION: 'chroot',
        STORAGE_DRIVER: 'overlay',
        PTYBOUT_ENGINE: 'podman',
        PTYBOUT_BASE_IMAGE: BASE,
        ...env,
      },
    });
    this.as = ['setpriv', `--reuid=${idOf('-u')}`, `--regid=${idOf('-g')}`, '--clear-groups'];
    this.command = [...this.as, `${HOME}/node/bin/node`, `${HOME}/package/dist/ptybout.js`];
    this.own();
  }

  own() {
    execaSync('chown', ['-R', `${NAME}:`, this.home]);
  }

  ptybout(args, options) {
    this.own();
    return super.ptybout(args, options);
  }

  podman(args, options) {
    return execa(this.as[0], [...this.as.slice(1), 'podman', ...args], {
      cwd: this.home,
      env: this.env,
      extendEnv: false,
      ...options,
    });
  }
}

export async function setUpPodman() {
  if (process.getuid() !== 0)
    throw new Error('The container tests make a user and run debootstrap, so they need root.');
  await installMissing({
    podman: 'podman',
    runc: 'runc',
    newuidmap: 'uidmap',
    debootstrap: 'debootstrap',
    'fuse-overlayfs': 'fuse-overlayfs',
    slirp4netns: 'slirp4netns',
  });
  mkdirSync(HOME, { recursive: true });
  writeFileSync(`${HOME}/containers.conf`, ENGINE_SETTINGS);
  const prefix = dirname(dirname(process.execPath));
  await asRoot(`
    id ${NAME} || useradd --home-dir ${HOME} ${NAME}
    cd ${HOME}; rm -rf package node; mkdir -p package/node_modules node/bin data run cache/ptybout
    cp -r '${ROOT}'/{dist,prompts,container,recordings,package.json} package; cp -r '${ROOT}/node_modules/node-pty' package/node_modules
    ln -s '${process.execPath}' node/bin/node; cp -rn '${AGENTS}'/{claude,codex}-* cache/ptybout
    chmod -R a+rX package; chown ${NAME}: . data run; chown -R ${NAME}: cache`);

  const user = new PodmanUser();
  if (!(await user.podman(['image', 'exists', BASE], { reject: false })).failed) return;
  // The base stands in for node:slim. It trusts what this machine trusts, and gets its packages where this machine does.
  const suite = /^VERSION_CODENAME=(.*)/m.exec(readFileSync('/etc/os-release', 'utf8'))[1];
  const sources = [
    '/etc/apt/sources.list',
    '/etc/apt/sources.list.d/debian.sources',
    '/etc/apt/sources.list.d/ubuntu.sources',
  ].filter((file) => existsSync(file));
  await asRoot(`
    cd ${HOME}; rm -rf base; debootstrap --variant=minbase --include=ca-certificates,libstdc++6 ${suite} base
    : >base/etc/apt/sources.list; cp --parents ${sources.join(' ')} base; cp -rL --parents /usr/share/keyrings /usr/local/share/ca-certificates base
    chroot base update-ca-certificates; rm -f base/var/cache/apt/archives/*.deb
    (cd '${prefix}'; cp -a --parents bin/{node,npm,npx} lib/node_modules/npm include/node ${HOME}/base/usr/local)
    tar -C base --exclude='./dev/*' -cf base.tar .; rm -rf base`);
  const settings = [
    'NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt',
    'npm_config_nodedir=/usr/local',
    `PATH=${SYSTEM_PATH}`,
  ];
  await user.podman([
    'import',
    ...settings.flatMap((setting) => ['--change', `ENV ${setting}`]),
    join(HOME, 'base.tar'),
    BASE,
  ]);
  await asRoot(`rm ${HOME}/base.tar`);
}
