import { CAPTURE_REASONS, type Profile, PROFILE_KINDS, profilePath } from '../../model/profile.js';
import type { ProfileSnapshot } from '../../model/snapshot.js';
import { subjectOf, type TargetId } from '../../model/target.js';
import { isHelper, withoutTypeArguments } from '../../profiles/names.js';
import { pack, reduce, unpack } from '../../profiles/packed.js';
import { type Fields, objectOf, textOf } from '../json.js';

/** The `path` of a capture that failed. */
const FAILED = '/debug/pprof';

/** Code that anyone can read, and that the signatures need. */
const PUBLIC_CODE =
  /^(?:(?:sigs\.)?k8s\.io|go\.etcd\.io|go\.opentelemetry\.io|(?:google\.)?golang\.org|github\.com\/(?:prometheus|beorn7|moby|google\/cadvisor))\//;

export function isProfilePath(path: string | undefined): boolean {
  return path === FAILED || PROFILE_KINDS.some((kind) => path === profilePath(kind));
}

export function profileFields(snapshot: ProfileSnapshot): Fields {
  const { component, reason, profile, refusal } = snapshot;
  const request = {
    component,
    ...subjectOf(snapshot),
    path: profile ? profilePath(profile.kind) : FAILED,
    reason,
  };
  if (!profile) return { ...request, detail: refusal };
  const { type, names, stacks, lines } = pack(profile);
  return { ...request, profile: { type, names, stacks, lines } };
}

function isListOf<Item>(value: unknown, isItem: (item: unknown) => item is Item): value is Item[] {
  return Array.isArray(value) && value.every(isItem);
}

export function profileSnapshot(line: Fields, id: TargetId, time: number): ProfileSnapshot | 'malformed' {
  const reason = CAPTURE_REASONS.find((known) => known === line.reason);
  const kind = PROFILE_KINDS.find((known) => line.path === profilePath(known));
  if (!kind) return { kind: 'profile', time, ...id, reason, refusal: textOf(line.detail) ?? '' };
  const { type, names, stacks, lines } = objectOf(line.profile);
  const isNumbers = (row: unknown): row is number[] =>
    isListOf(row, (item): item is number => Number.isFinite(item));
  if (!isListOf(names, (name) => typeof name === 'string') || !isListOf(stacks, isNumbers))
    return 'malformed';
  const profile = reduce(
    unpack({
      kind,
      type: textOf(type) ?? kind,
      names,
      stacks,
      lines: isListOf(lines, isNumbers) ? lines : undefined,
    }),
  );
  return { kind: 'profile', time, ...id, reason, profile };
}

export function redactProfile(profile: Profile, hide: (name: string) => string): Profile {
  const redact = (name: string): string =>
    isHelper(name) || PUBLIC_CODE.test(name) ? withoutTypeArguments(name) : hide(name);
  // A file's path names private code even where the function is public.
  return {
    ...profile,
    stacks: profile.stacks.map((stack) => ({
      ...stack,
      functions: stack.functions.map(redact),
      lines: undefined,
    })),
  };
}
