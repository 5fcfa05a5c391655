import type { Profile } from '../model/profile.js';
import { RUNTIMES } from '../model/signals.js';
import { isHelper, isUnnamed, packageOf } from './names.js';

const COMMAND = /k8s\.io\/kubernetes\/cmd\/([\w-]+)\/|go\.etcd\.io\/(etcd)\/(?:server\/v3\/)?etcdmain\./;
/** With fewer packages than this in a profile, having none in common with another may be chance. */
const MIN_PACKAGES = 3;

function namesIn({ stacks }: Profile): Set<string> {
  const names = new Set<string>();
  for (const { functions } of stacks) for (const name of functions) names.add(name);
  return names;
}

export function hasNames(profile: Profile): boolean {
  return profile.stacks.length === 0 || [...namesIn(profile)].some((name) => !isUnnamed(name));
}

/** Such as `kube-scheduler`: by the code that runs where that tells, and else by the binary's name. */
export function programOf(profile: Profile): string | undefined {
  const commands = new Set(
    [...namesIn(profile)].flatMap((name) => COMMAND.exec(name)?.slice(1).join('') ?? []),
  );
  // One binary may hold several, as k3s does.
  return commands.size === 1 ? [...commands][0] : profile.program;
}

function packagesIn(profile: Profile): Set<string> {
  return new Set([...namesIn(profile)].filter((name) => !isHelper(name)).map(packageOf));
}

/** Only two of one form can be compared. */
export function formOf({ kind, runtime, type }: Profile): string {
  if (runtime === undefined) return `a ${kind} profile`;
  if (runtime === 'python') return "tracemalloc's statistics";
  if (runtime === 'node') return type === 'objects' ? 'a V8 heap snapshot' : 'a V8 heap profile';
  if (type === 'objects') return 'a JVM heap dump';
  return type === 'classes' ? 'a class histogram' : 'a JVM thread dump';
}

/** Why two profiles cannot be of one program, if they cannot. Completes "They are ...". */
export function differentPrograms(a: Profile, b: Profile): string | undefined {
  const [one, other] = [a, b].map(({ runtime = 'go' }) => RUNTIMES[runtime].title);
  if (one !== other) return `of different runtimes, ${one} and ${other}`;
  // Only Go's names tell programs apart.
  if (a.runtime !== undefined) return undefined;
  if (a.buildId !== undefined && a.buildId === b.buildId) return undefined;
  const [first, second] = [programOf(a), programOf(b)];
  if (a.program !== undefined && a.program === b.program && [first, second].includes(a.program))
    return undefined;
  if (first !== undefined && second !== undefined)
    return first === second ? undefined : `of different programs, ${first} and ${second}`;
  const [ours, theirs] = [packagesIn(a), packagesIn(b)];
  const isEnough = Math.min(ours.size, theirs.size) >= MIN_PACKAGES;
  const apart = isEnough && ![...ours].some((name) => name !== 'main' && theirs.has(name));
  return apart ? 'of different programs, with no package in common' : undefined;
}
