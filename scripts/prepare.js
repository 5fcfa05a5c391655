// npm runs this to build the package: after `npm ci`, before `npm pack`, and in its own clone of a git URL.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { env } = process;
const npm = (command) => execSync(`npm ${command} --global=false --location=project`, { stdio: 'inherit' });

// To fetch a clone's dependencies npm runs `npm install` in it, and that inherits `--global`
// (https://github.com/npm/cli/issues/8440). So it fetches none, and links the clone, which is about to be
// deleted, in place of the package's folder. Whatever npm had unpacked there is lost, hence `bundleDependencies`.
if (env.npm_config_global === 'true' || env.npm_config_location === 'global') {
  const place = join(
    env.npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules/kubeleak',
  );
  if (env._PACOTE_NO_PREPARE_ && existsSync(place) && realpathSync(place) === process.cwd()) {
    unlinkSync(place);
    mkdirSync(place);
  }
  if (!existsSync('node_modules/typescript')) npm('ci --include=dev --ignore-scripts');
}
npm('run build');
