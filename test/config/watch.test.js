import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { watchConfig } from '#src/config/watch.js';
import { scratchFolder } from '../support/programs.js';

/** A config mounted as the kubelet mounts a ConfigMap, and a watcher whose looks the test releases. */
async function watched(t) {
  const folder = scratchFolder();
  const config = join(folder, 'config.yaml');
  let version = 0;
  const publish = (text) => {
    mkdirSync(join(folder, `..${++version}`));
    writeFileSync(join(folder, `..${version}/config.yaml`), text);
    symlinkSync(`..${version}`, join(folder, '..next'));
    renameSync(join(folder, '..next'), join(folder, '..data'));
  };
  publish('interval: 1s');
  symlinkSync('..data/config.yaml', config);

  const [changes, warnings] = [[], []];
  let due, rested;
  const clock = {
    after(_, callback) {
      due = callback;
      rested();
      return () => {};
    },
  };
  const settle = (action) => new Promise((resolve) => action((rested = resolve)));
  const log = { warn: ({ problem }) => warnings.push(problem) };
  const onChange = ({ interval, timeout }) => changes.push([interval, timeout]);
  await settle(() => t.teardown(watchConfig({ config, timeout: '7s' }, { clock, log, onChange })));
  const look = async (times) => {
    for (let i = 0; i < times; i++) await settle(() => due());
  };
  return { config, publish, look, settle, changes, warnings };
}

t.test('a swapped ConfigMap is loaded once, and flags still win', async (t) => {
  const { publish, look, changes } = await watched(t);
  await look(3);
  t.strictSame(changes, []);
  publish('interval: 2s\ntimeout: 1s');
  await look(5);
  t.strictSame(changes, [[2, 7]]);
});

t.test('a bad or missing file costs one warning, and its repair is loaded', async (t) => {
  const { config, publish, look, changes, warnings } = await watched(t);
  publish('intervall: 2s');
  await look(5);
  rmSync(config);
  await look(5);
  t.strictSame(changes, []);
  writeFileSync(config, 'interval: 3s');
  await look(5);
  t.strictSame(changes, [[3, 7]]);
  t.equal(warnings.length, 2);
  t.match(warnings, [/config.yaml:1: .*"intervall"/, /ENOENT/]);
});

t.test('a file caught half written is not loaded', async (t) => {
  const { config, look, changes } = await watched(t);
  writeFileSync(config, '');
  await look(1);
  writeFileSync(config, 'interval: 4s');
  await look(2);
  t.strictSame(changes, [[4, 7]]);
});

t.test('SIGHUP loads it at once', async (t) => {
  const { publish, settle, changes } = await watched(t);
  publish('interval: 5s');
  await settle(() => process.emit('SIGHUP', 'SIGHUP'));
  t.strictSame(changes, [[5, 7]]);
});

t.test('an empty or cut-short file keeps the old settings, with a warning', async (t) => {
  const { config, look, changes, warnings } = await watched(t);
  const whole = 'interval: 2s\nkubelets:\n  - url: http://127.0.0.1:10250\n';
  for (const text of [
    whole,
    '',
    '# a comment\n---\n',
    whole.slice(0, -3),
    'interval: 2s',
    'interval: 2s\n',
  ]) {
    writeFileSync(config, text);
    await look(2);
  }
  t.equal(changes.length, 2, 'the whole one, and the edit that ends in a newline');
  t.strictSame(
    warnings.map((text) => /empty|cut short/.exec(text)[0]),
    ['empty', 'empty', 'cut short', 'cut short'],
  );
});
