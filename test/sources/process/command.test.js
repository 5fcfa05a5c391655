import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { commandTarget } from '#src/sources/kubernetes/static-targets.js';
import { Command } from '#src/sources/process/command.js';
import { listByPs, listProcesses } from '#src/sources/process/system.js';
import { runKubeleak, scratchFolder, startKubeleak, waitUntil } from '../../support/programs.js';

const isRunning = (pid) => listProcesses().some((each) => each.pid === pid);

/** A command that writes a process's id to a file, and a promise of that id. */
function withPid(line) {
  const file = join(scratchFolder(), 'pid');
  const read = () => Number(readFileSync(file, { encoding: 'utf8', flag: 'a+' }));
  return { line: line.replace('FILE', file), pid: () => waitUntil('its id', read) };
}

t.test('a server that is put in the background is followed, and stopped', async (t) => {
  const { line, pid } = withPid('sleep 60 & echo $! >FILE');
  const command = new Command(line);
  const server = await pid();
  await waitUntil('the shell to end', () => !isRunning(command.shell.pid));
  t.equal(command.ending(), undefined);
  t.ok(command.usage().residentBytes > 0);
  await command.stop();
  t.equal(isRunning(server), false);
});

t.test('ps gives the memory of the same processes', async (t) => {
  const command = new Command('sleep 60 & sleep 60', listByPs);
  await waitUntil('its processes', () => command.processes().length >= 2);
  t.match(command.usage(), { residentBytes: Number, threads: undefined, openFds: undefined });
  await command.stop();
  t.strictSame(command.processes(), []);
});

t.test('a command that ends early is no pass, and says how it ended', async (t) => {
  for (const [line, how] of [
    ['exit 7', 'with status 7'],
    ['echo done', 'with status 0'],
    ['kill -SEGV $$', 'by SIGSEGV'],
  ]) {
    const { status, stdout } = await runKubeleak(['check', '--run', line, '-o', 'json']);
    t.match([status, JSON.parse(stdout).unread], [3, [{ detail: `The command ended ${how}` }]]);
  }
});

t.test('however kubeleak ends, the command does', async (t) => {
  for (const signal of ['SIGINT', 'SIGKILL']) {
    const { line, pid } = withPid('sleep 60 & echo $! >FILE; wait');
    const kubeleak = startKubeleak(t, ['check', '--run', line]);
    const server = await pid();
    kubeleak.child.kill(signal);
    await t.resolves(
      waitUntil('its end', () => !isRunning(server), 20),
      signal,
    );
  }
});

t.test("a command goes by its program's name, and the rest of it is shown nowhere", async (t) => {
  const nameOf = (command) => commandTarget({ ...defaultSettings(), command }).target;
  t.strictSame(
    ['TOKEN=secret ./bin/shop --key secret', 'node a.js', 'A="b secret c" x', '(a | b)'].map(nameOf),
    ['shop', 'node', 'command', 'command'],
  );
});
