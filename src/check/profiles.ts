import type { TargetId } from '../model/target.js';
import type { CheckRun } from '../monitor/check-run.js';
import { processesOf, type SavedProfile } from '../sources/files/profiles.js';

export interface Runs {
  /** Of the files that show one moment. `node` is where they all come from, if that is known. */
  saved: CheckRun;
  node?: string;
  recorded: CheckRun[];
}

/** Gives saved profiles to the run that has their process, where only one can be meant, and else to that of the files. */
export function ingestProfiles(files: SavedProfile[], { saved, node, recorded }: Runs, time: number): void {
  const processes = processesOf(files);
  for (const { name, component, profiles } of processes) {
    const sole = processes.filter((each) => each.component === component).length === 1;
    // A cluster has many kubelets, so a page and a profile need not be of the same one.
    const homes = [...recorded, ...(component === 'kubelet' ? [] : [saved])].flatMap((run) =>
      run
        .targetIds()
        .flatMap((id): [CheckRun, TargetId][] => (id.component === component ? [[run, id]] : [])),
    );
    const own: TargetId = { node: (sole ? node : undefined) ?? name, component };
    const [run, id] = (sole && homes.length === 1 ? homes[0] : undefined) ?? [saved, own];
    for (const profile of profiles)
      run.ingest({ kind: 'profile', time: run.lastTime() ?? time, ...id, profile });
  }
}
