// kubeleak as users get it: released, packed, from git, and as the Dockerfile lays it out. All outside the checkout.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, posix } from 'node:path';
import t from '#tap';
import { METRICS_PAGE, startKubelet } from '../support/kubelet.js';
import { freePort, output, ROOT, run, scratchFolder, start, waitUntil } from '../support/programs.js';

t.setTimeout(400_000);

// npm needs the user's registry settings and cache, but not what `npm run` says of this checkout.
const npmEnv = {
  ...Object.fromEntries(
    ['npm_config_local_prefix', 'npm_config_prefix', 'INIT_CWD'].map((name) => [name, undefined]),
  ),
  HOME: homedir(),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.endsWith('node_modules/.bin'))
    .join(':'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};
const inFolder = (cwd) => ({ cwd, env: npmEnv, timeout: 300_000 });

/** The files that a commit of the checkout would hold. */
const source = scratchFolder();
const listed = await output(
  'git',
  ['-c', 'safe.directory=*', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'],
  { cwd: ROOT },
);
for (const path of listed.split('\0').filter((path) => path && existsSync(join(ROOT, path)))) {
  cpSync(join(ROOT, path), join(source, path));
}
// It is built three times, and checking its types, which `npm run typecheck` does, would be most of this test's time.
const tsconfig = JSON.parse(readFileSync(join(source, 'tsconfig.json'), 'utf8'));
tsconfig.compilerOptions.noCheck = true;
writeFileSync(join(source, 'tsconfig.json'), JSON.stringify(tsconfig));

async function exercise(t, kubeleak, env) {
  const cwd = scratchFolder();
  const census = await output(kubeleak, ['census', '-', '--output=json'], { cwd, env, input: METRICS_PAGE });
  t.equal(JSON.parse(census).series, 5, 'census');

  writeFileSync(join(cwd, 'config.yaml'), 'alerting: {clusterLabel: site}');
  await output(kubeleak, ['generate', '--config=config.yaml', '--out=out'], { cwd, env });
  for (const folder of ['rules', 'dashboards']) {
    t.strictSame(
      readdirSync(join(cwd, 'out', folder)),
      readdirSync(join(ROOT, folder)),
      `generate: ${folder}`,
    );
  }

  const kubelet = await startKubelet(t);
  const address = `127.0.0.1:${await freePort()}`;
  const serve = start(t, kubeleak, ['serve', `--kubelet=a=${kubelet.url}`, `--listen=${address}`], {
    cwd,
    env,
  });
  const get = async (path) => (await fetch(`http://${address}${path}`)).text();
  const counted = /^kubeleak_series\{.*node="a".*\} 5$/m;
  await waitUntil('a polled page', async () => counted.test(await get('/metrics')));
  t.match(await get('/'), /<html/, 'serve');
  t.equal((await serve.stop('SIGTERM')).status, 0, 'SIGTERM');
}

async function install(t, args, { mayWarn = false } = {}) {
  const prefix = scratchFolder();
  const { status, stderr } = await run(
    'npm',
    ['install', '--global', '--loglevel=warn', '--prefix', prefix, ...args],
    inFolder(prefix),
  );
  t.equal(status, 0, 'it installs', { stderr });
  if (!mayWarn) t.notMatch(stderr, /EBADENGINE|install scripts/, 'with no warning');
  const chart = join(prefix, 'lib/node_modules/kubeleak/deploy/kubeleak');
  const stack = join(chart, 'values-kube-prometheus-stack.yaml');
  t.match(
    await output('helm', ['template', chart, '-f', stack, '--set=rulesOnly=true']),
    'kind: PrometheusRule',
    'the chart',
  );
  return join(prefix, 'bin/kubeleak');
}

t.test("from a release's files", async (t) => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const [image, repository] = ['registry.invalid/kubeleak', 'https://example.invalid/kubeleak'];
  const out = scratchFolder();
  const flags = [`--tag=v${version}`, `--image=${image}`, `--repository=${repository}`, `--out=${out}`];
  await output(process.execPath, [join(ROOT, 'scripts/release.js'), ...flags], inFolder(out));
  const inRelease = (program, ...args) => output(program, args, { cwd: out });

  const [tarball, chart] = [`kubeleak-${version}.tgz`, `kubeleak-chart-${version}.tgz`];
  t.strictSame(
    (await inRelease('sha256sum', '--check', 'SHA256SUMS')).trim().split('\n').sort(),
    readdirSync(out).flatMap((name) => (name === 'SHA256SUMS' ? [] : `${name}: OK`)),
    'every file has its checksum',
  );
  t.match(await inRelease('helm', 'template', chart), `image: "${image}:${version}"`, "the chart's image");
  for (const folder of ['rules', 'dashboards']) {
    await inRelease('tar', '-xzf', `kubeleak-${folder}-${version}.tgz`);
    t.strictSame(readdirSync(join(out, folder)), readdirSync(join(ROOT, folder)), folder);
  }
  const manifest = JSON.parse(await inRelease('tar', '-xzOf', tarball, 'package/package.json'));
  t.equal(manifest.repository.url, `git+${repository}.git`);
  // Offline and with an empty cache, so that the package must bring all that it needs.
  await exercise(t, await install(t, [join(out, tarball), '--offline', `--cache=${scratchFolder()}`]));
});

t.test('from npm pack', async (t) => {
  const folder = scratchFolder();
  // Other tests are running the checkout's build, so it is packed from a copy.
  cpSync(source, folder, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const tarball = (await output('npm', ['pack', '--silent'], inFolder(folder))).trim().split('\n').at(-1);
  await exercise(t, await install(t, ['--ignore-scripts', join(folder, tarball)]));
});

t.test('from a git URL', async (t) => {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    [...identity, 'commit', '-qm', 'Test'],
  ]) {
    await output('git', args, { cwd: source });
  }
  // npm warns of the `prepare` script, which builds the clone.
  await exercise(t, await install(t, [`git+file://${source}`], { mayWarn: true }));
});

/** Carries out the Dockerfile with a scratch folder as each stage's root. Gives the last stage. */
async function buildImage() {
  const read = (name) =>
    readFileSync(join(source, name), 'utf8')
      .split('\n')
      .filter((line) => /^[^#\s]/.test(line));
  const context = read('.dockerignore').flatMap((line) => (line.startsWith('!') ? line.slice(1) : []));
  const stages = new Map();
  let stage;
  for (const line of read('Dockerfile')) {
    const [instruction, ...words] = line.split(' ').filter((word) => !word.startsWith('--platform='));
    const inStage = (path) => join(stage.root, posix.resolve(stage.WORKDIR, path));
    if (instruction === 'FROM') {
      stages.set(words[2], (stage = { root: scratchFolder(), FROM: words[0], WORKDIR: '/' }));
      mkdirSync(join(stage.root, 'usr/local/bin'), { recursive: true });
    } else if (instruction === 'COPY') {
      const from = words[0].startsWith('--from=') ? stages.get(words.shift().slice(7)).root : source;
      const to = words.pop();
      for (const path of words) {
        if (from === source && !context.includes(path)) throw new Error(`.dockerignore hides ${path}.`);
        cpSync(join(from, path), inStage(to.endsWith('/') ? to + basename(path) : to), {
          recursive: true,
          verbatimSymlinks: true,
        });
      }
    } else if (instruction === 'RUN') {
      const command = words.map((word) => (word.startsWith('/') ? inStage(word) : word)).join(' ');
      await output('sh', ['-c', command], inFolder(inStage('.')));
    } else stage[instruction] = words.join(' ');
  }
  return stage;
}

t.test("from the Dockerfile's steps", async (t) => {
  const image = await buildImage();
  t.match(image, { FROM: /^node:24/, USER: /^[1-9]\d*:\d+$/ });
  const modules = readdirSync(join(image.root, 'app/node_modules'));
  t.strictSame(
    modules.filter((name) => ['typescript', 'tap', 'eslint'].includes(name)),
    [],
    'no development dependency',
  );
  const [entrypoint] = JSON.parse(image.ENTRYPOINT);
  // The image's Node is 24, where the install script has put one; Node itself must be the process that gets signals.
  const env = {
    PATH: [join(ROOT, '.tools/node24/bin'), dirname(process.execPath)].join(':'),
    NODE_ENV: 'production',
  };
  t.comment(await output('/usr/bin/env', ['node', '--version'], { env }));
  await exercise(t, join(image.root, 'usr/local/bin', entrypoint), env);
});
