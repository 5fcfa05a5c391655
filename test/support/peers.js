// The packages under test/peers, which scripts/install-programs.sh installs.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './programs.js';

export function peerPath(name) {
  const path = join(ROOT, '.tools/peers/node_modules', name);
  if (!existsSync(path)) throw new Error(`${name} is not installed. Run scripts/install-programs.sh.`);
  return path;
}

/** The command that loads a snapshot in memlab, and prints what `expression` makes of its `heap`. */
export function memlabCommand(snapshot, expression) {
  const load = 'require(process.argv[1]).getFullHeapFromFile(process.argv[2])';
  const script = `${load}.then((heap) => console.log(JSON.stringify(${expression})))`;
  return [process.execPath, '-e', script, peerPath('@memlab/heap-analysis'), snapshot];
}
