import type { ClusterHistory } from '../history/cluster.js';
import { comparisonsOf, takesOf } from '../history/profiles.js';
import type { ProfileFile } from '../model/profile.js';
import { idOf, type TargetId, targetKey } from '../model/target.js';
import type { ProfileView } from '../model/view.js';
import { difference } from '../profiles/figures.js';
import { formatTime } from '../text/format.js';

/** One capture runs at a time, so its kind and its millisecond name a file. */
export function viewProfileFiles(cluster: ClusterHistory): (ProfileFile & TargetId)[] {
  return [...cluster.profiles.values()].flatMap((profiles) =>
    takesOf(profiles).flatMap(({ time, file, profile: { kind } }) => {
      const stamp = `${formatTime(time).replace(/[-:Z]/g, '')}.${String(Math.floor(time * 1000) % 1000).padStart(3, '0')}Z`;
      return file ? { ...idOf(profiles), name: `${kind}-${stamp}.pb.gz`, kind, time, bytes: file } : [];
    }),
  );
}

export function viewProfiles(cluster: ClusterHistory, id: TargetId, since: number): ProfileView[] {
  const profiles = cluster.profiles.get(targetKey(id));
  return (profiles ? comparisonsOf(profiles, since) : []).map(({ kind, earlier, latest, seconds }) => ({
    kind,
    isGrowth: earlier !== undefined,
    seconds,
    stacks: earlier ? difference(earlier, latest) : latest,
  }));
}
