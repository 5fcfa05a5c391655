import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { tryLock } from '#src/system/lock.js';
import { scratchFolder } from '../support/programs.js';

const newPath = () => join(scratchFolder(), 'a.lock');

async function startHolder(t, path) {
  const script = `import { tryLock } from '${import.meta.resolve('#src/system/lock.js')}';
    await tryLock(process.argv[1]);
    console.log('held');
    process.stdin.resume();`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, path]);
  t.teardown(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return { child, kill: () => child.kill('SIGKILL') && once(child, 'exit') };
}

/** Makes the file read as that of another pod's process, which has the same id as this one. */
const moveToOtherPod = (path) => writeFileSync(path, `another pod\n${process.pid}\n1`);

t.test('a holder on this host keeps it even while stopped, and loses it at once when killed', async (t) => {
  const path = newPath();
  const holder = await startHolder(t, path);
  holder.child.kill('SIGSTOP');
  t.equal(await tryLock(path, 0), undefined);
  await holder.kill();
  (await tryLock(path, Infinity)).release();
  t.notOk(existsSync(path));
});

t.test('a holder in another pod keeps it while it lives, though its process id is ours', async (t) => {
  const path = newPath();
  const holder = await startHolder(t, path);
  moveToOtherPod(path);
  t.equal(await tryLock(path, 60_000), undefined);
  await holder.kill();
  const tomorrow = Date.now() / 1000 + 86_400;
  utimesSync(path, tomorrow, tomorrow);
  t.ok(await tryLock(path, 250), "and not after its death, whatever that pod's clock said");
});

t.test('a new process with the id of a killed holder is not taken for it', async (t) => {
  const path = newPath();
  await (await startHolder(t, path)).kill();
  writeFileSync(path, readFileSync(path, 'utf8').replace(/\n\d+\n/, `\n${process.ppid}\n`));
  t.equal((await tryLock(path)) !== undefined, process.platform === 'linux');
});

t.test('a holder that was taken for dead learns of it, and leaves the new lock alone', async (t) => {
  const path = newPath();
  const lock = await tryLock(path);
  t.equal(lock.isLost(), false);
  moveToOtherPod(path);
  t.equal(lock.isLost(), true);
  lock.release();
  t.ok(existsSync(path));
});
