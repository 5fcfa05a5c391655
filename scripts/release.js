// Builds the files of a release from the built checkout. It publishes nothing. CONTRIBUTING.md has the steps.
//
//   npm run release -- [--tag v1.2.3] [--image REGISTRY/NAME] [--repository URL] [--out FOLDER]
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { parse, parseDocument } from 'yaml';

const ROOT = resolve(import.meta.dirname, '..');
const CHART = 'deploy/kubeleak';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const manifest = JSON.parse(read('package.json'));
const { version } = manifest;

function run(cwd, program, ...args) {
  const PATH = [join(ROOT, '.tools/kubernetes/bin'), process.env.PATH].join(delimiter);
  execFileSync(program, args, { cwd, env: { ...process.env, PATH }, stdio: ['ignore', 'ignore', 'inherit'] });
}

function checkVersions(tag) {
  const chart = parse(read(`${CHART}/Chart.yaml`));
  const stated = [
    ['The version in package-lock.json', JSON.parse(read('package-lock.json')).version],
    ['The version in Chart.yaml', chart.version],
    ['The appVersion in Chart.yaml', chart.appVersion],
    ['The first version in CHANGELOG.md', /^## (\d+\.\d+\.\d+)\s/m.exec(read('CHANGELOG.md'))?.[1]],
  ];
  if (tag !== undefined) stated.push(['The tag', tag, `v${version}`]);
  const wrong = stated.flatMap(([what, found = 'missing', expected = version]) =>
    found === expected ? [] : `${what} is ${found}, and should be ${expected}.`,
  );
  if (wrong.length > 0) throw new Error([`package.json has version ${version}.`, ...wrong].join('\n'));
}

/** Lays out the package in a folder of its own, with exactly the locked dependencies. */
function stagePackage(stage, { image, repository }) {
  const shipped = manifest.files.filter((path) => !path.startsWith('!'));
  for (const path of [...shipped, 'package.json', 'package-lock.json', '.npmrc', 'README.md', 'LICENSE']) {
    cpSync(join(ROOT, path), join(stage, path), { recursive: true });
  }
  run(stage, 'npm', 'ci', '--omit=dev', '--ignore-scripts', '--prefer-offline', '--no-audit');

  // The package is built already, and npm would warn whoever installs it of the `prepare` script.
  const published = { ...manifest, scripts: undefined, devDependencies: undefined };
  // npm accepts a statement of provenance only from the repository that the package names.
  if (repository) published.repository = { type: 'git', url: `git+${repository}.git` };
  writeFileSync(join(stage, 'package.json'), `${JSON.stringify(published, null, 2)}\n`);

  if (image) {
    const values = parseDocument(read(`${CHART}/values.yaml`));
    values.setIn(['image', 'repository'], image);
    writeFileSync(join(stage, CHART, 'values.yaml'), values.toString());
  }
}

function pack(stage, out) {
  const packed = `kubeleak-${version}.tgz`;
  const checksums = [];
  function keep(path, name) {
    copyFileSync(join(stage, path), join(out, name));
    const hash = createHash('sha256').update(readFileSync(join(out, name)));
    checksums.push(`${hash.digest('hex')}  ${name}\n`);
  }

  mkdirSync(out, { recursive: true });
  run(stage, 'npm', 'pack', '--loglevel=warn');
  keep(packed, packed);
  // Helm gives the chart the same file name as npm gives the package.
  run(stage, 'helm', 'package', CHART, '--destination=chart');
  keep(`chart/${packed}`, `kubeleak-chart-${version}.tgz`);
  for (const folder of ['rules', 'dashboards']) {
    run(stage, 'tar', '-czf', `${folder}.tgz`, folder);
    keep(`${folder}.tgz`, `kubeleak-${folder}-${version}.tgz`);
  }
  writeFileSync(join(out, 'SHA256SUMS'), checksums.join(''));
  console.log(`Wrote SHA256SUMS and these files to ${out}:\n${checksums.join('').trimEnd()}`);
}

const stage = mkdtempSync(join(tmpdir(), 'kubeleak-release-'));
try {
  const text = { type: 'string' };
  const { values } = parseArgs({ options: { tag: text, image: text, repository: text, out: text } });
  checkVersions(values.tag);
  stagePackage(stage, values);
  pack(stage, values.out ?? join(ROOT, 'release'));
} catch (error) {
  console.error(`release: ${error.message}`);
  process.exitCode = 1;
} finally {
  rmSync(stage, { recursive: true, force: true });
}
