import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import t from '#tap';
import { dataPath, runKubeleak, scratchFolder } from '../support/programs.js';
import { assertShown, sessionsOf } from '../support/shown.js';

t.test("the README's real finding is what kubeleak says of those profiles", async (t) => {
  const [{ command, shown }] = sessionsOf('README.md');
  const [args, cwd] = [command.split(' ').slice(1), scratchFolder()];
  for (const file of args.slice(1))
    copyFileSync(dataPath('control-plane', `controller-manager-${file}`), join(cwd, file));
  assertShown(t, shown, (await runKubeleak(args, { cwd })).stdout, command);
});
