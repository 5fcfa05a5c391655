import type { TargetId } from '../model/target.js';
import { savedBreakdowns } from '../sources/files/breakdowns.js';
import { commonNode, type Dump, observationsOf } from '../sources/files/dumps.js';
import { pairPages } from '../sources/files/page-pairs.js';
import {
  describePairs,
  flawOf,
  goroutineDumpsOf,
  type ProfiledProcess,
  processesOf,
} from '../profiles/saved.js';
import { systemClock } from '../system/clock.js';
import { plural } from '../text/format.js';
import type { Run } from './run.js';
import type { Timeline } from './timeline.js';

const NAMED_FILES = 6;

/** Saved responses are one moment of one cluster. A profile may belong to a recording that was read before. */
export function observeDumps(run: Run, dumps: Dump[], time = systemClock.now()): Timeline {
  const recorded = [...run.timelines];
  const { pairs, latest } = pairPages(dumps);
  const node = commonNode(latest, run.settings.cluster.nodes);
  const files = [...new Set(dumps.map(({ name }) => name))];
  for (const file of files) run.selection.fileNames.add(file);
  // Whoever saved a pod list wants to hear of every kill in it, however old.
  const timeline = run.addTimeline({ timeless: true, killsSince: -Infinity });
  timeline.inputs = files.length > NAMED_FILES ? [plural(files.length, 'file')] : files;
  timeline.first = time;
  observationsOf(latest, pairs, node, time).forEach(timeline.observe);
  for (const { observation, readAs } of savedBreakdowns(dumps, node, time)) {
    timeline.observe(observation);
    run.readAs.push(readAs);
  }

  const profiles = dumps.filter((dump) => 'profile' in dump);
  const { processes, readAs } = processesOf(profiles);
  observeProfiles(processes, timeline, recorded, node, time);
  run.readAs.push(...readAs);
  for (const { name, profile } of profiles) {
    const detail = flawOf(profile);
    if (detail !== undefined && !run.unread.some((each) => each.name === name))
      run.unread.push({ name, detail });
  }
  run.goroutineDumps.push(...goroutineDumpsOf(profiles));
  run.profilePairs.push(...processes.flatMap(describePairs));
  // One of Go's can be judged by its signatures.
  run.hasLoneDump ||= processes.some(
    (each) => each.profiles.length === 1 && each.profiles[0]?.runtime !== undefined,
  );
  return timeline;
}

/** Gives profiles to the timeline that has their process, where only one can be meant, and else to that of the files. */
function observeProfiles(
  processes: ProfiledProcess[],
  saved: Timeline,
  recorded: Timeline[],
  node: string | undefined,
  time: number,
): void {
  for (const { name, component, profiles } of processes) {
    const sole = processes.filter((each) => each.component === component).length === 1;
    // A cluster has many kubelets, so a page and a profile need not be of the same one.
    const homes = [...recorded, ...(component === 'kubelet' ? [] : [saved])].flatMap((timeline) =>
      timeline.monitor
        .targetIds()
        .flatMap((id): [Timeline, TargetId][] => (id.component === component ? [[timeline, id]] : [])),
    );
    const own: TargetId = { node: (sole ? node : undefined) ?? name, component };
    const [timeline, id] = (sole && homes.length === 1 ? homes[0] : undefined) ?? [saved, own];
    for (const profile of profiles)
      timeline.observe({ kind: 'profile', time: timeline === saved ? time : timeline.last, ...id, profile });
  }
}
