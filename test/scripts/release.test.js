// What the release script refuses. test/e2e/install.e2e.js installs what it builds.
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { ROOT, run, scratchFolder } from '../support/programs.js';

const CHART = 'deploy/kubeleak/Chart.yaml';
const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** Runs the script in a copy of the files that state the version, with `from` replaced in one of them. */
async function release(args, [edited, from, to] = []) {
  const folder = scratchFolder();
  for (const path of ['scripts/release.js', 'package.json', 'package-lock.json', 'CHANGELOG.md', CHART]) {
    const copy = join(folder, path);
    cpSync(join(ROOT, path), copy);
    if (path === edited) writeFileSync(copy, readFileSync(copy, 'utf8').replace(from, to));
  }
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const { status, stderr } = await run(process.execPath, [join(folder, 'scripts/release.js'), ...args]);
  return { status, reasons: stderr.trim().split('\n').slice(1), wrote: existsSync(join(folder, 'release')) };
}

const refusal = (...reasons) => ({ status: 1, reasons, wrote: false });

for (const [what, ...edit] of [
  ['The version in package-lock.json', 'package-lock.json', version, '9.9.9'],
  ['The version in Chart.yaml', CHART, /^version: .*/m, 'version: 9.9.9'],
  ['The appVersion in Chart.yaml', CHART, /^appVersion: .*/m, 'appVersion: 9.9.9'],
  ['The first version in CHANGELOG.md', 'CHANGELOG.md', /^## /m, '## 9.9.9\n\n## '],
]) {
  t.test(`${what} must be the package's`, async (t) => {
    t.strictSame(
      await release([`--tag=v${version}`], edit),
      refusal(`${what} is 9.9.9, and should be ${version}.`),
    );
  });
}

t.test('the changelog must name a version', async (t) => {
  t.strictSame(
    await release([], ['CHANGELOG.md', /^## .*/gm, '## Unreleased']),
    refusal(`The first version in CHANGELOG.md is missing, and should be ${version}.`),
  );
});

t.test("the tag must be the package's version after a v", async (t) => {
  for (const tag of ['v9.9.9', version]) {
    t.strictSame(await release([`--tag=${tag}`]), refusal(`The tag is ${tag}, and should be v${version}.`));
  }
});
