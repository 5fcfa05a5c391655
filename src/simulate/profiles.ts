// The profiles of a simulated kubelet that leaks a context at each pod sync, as 1.36.0 does.
import { gzipSync } from 'node:zlib';
import * as pprof from 'pprof-format';
import type { Stack, WantedProfile } from '../model/profile.js';
import type { ProfileSnapshot } from '../model/snapshot.js';
import { idOf } from '../model/target.js';
import { HOUR, MiB } from '../model/units.js';
import { PROFILED } from './demo-scenario.js';

const KUBELET = 'k8s.io/kubernetes/pkg/kubelet';
const CADVISOR = 'github.com/google/cadvisor';
const POD_SYNC = [
  `${KUBELET}.(*podWorkers).startPodSync`,
  `${KUBELET}.(*podWorkers).podWorkerLoop`,
  `${KUBELET}.(*podWorkers).UpdatePod.func1`,
];
const HOUSEKEEPING = [
  `${CADVISOR}/manager.(*containerData).updateStats`,
  `${CADVISOR}/manager.(*containerData).housekeepingTick`,
  `${CADVISOR}/manager.(*containerData).housekeeping`,
];

/** What each stack always holds, and its share of the growth. */
const HEAP: [functions: string[], bytes: number, share: number][] = [
  [['context.(*cancelCtx).propagateCancel', 'context.WithCancel', ...POD_SYNC], MiB, 0.5],
  [['context.withCancel', 'context.WithCancel', ...POD_SYNC], MiB, 0.36],
  [[`${CADVISOR}/container/libcontainer.newContainerStats`, ...HOUSEKEEPING], 9 * MiB, 0.07],
  [
    [
      `${KUBELET}/status.(*manager).updateStatusInternal`,
      `${KUBELET}.(*Kubelet).SyncPod`,
      ...POD_SYNC.slice(1),
    ],
    2 * MiB,
    0.07,
  ],
  [['k8s.io/apimachinery/pkg/runtime.(*Scheme).AddKnownTypeWithName', 'runtime.main'], 12 * MiB, 0],
  [
    ['k8s.io/client-go/tools/cache.(*threadSafeMap).Add', 'k8s.io/client-go/tools/cache.(*controller).Run'],
    45 * MiB,
    0,
  ],
];

/** What the demo's kubelet would answer, if it is among the `wanted`. Its leak began at `start`. */
export function demoProfiles(wanted: WantedProfile[], start: number, time: number): ProfileSnapshot[] {
  // Half of what the process grows by is the collector's headroom.
  const leaked = (PROFILED.bytesPerHour * (time - start)) / HOUR / 2;
  const stacks = HEAP.map(([functions, bytes, share]) => ({
    functions,
    value: Math.round(bytes + share * leaked),
  }));
  const profile = { kind: 'heap', type: 'inuse_space', stacks } as const;
  const file = encode(stacks, time);
  return wanted
    .filter(({ node }) => node === PROFILED.node)
    .map((target) => ({ kind: 'profile', time, ...idOf(target), reason: target.reason, profile, file }));
}

/** As a kubelet sends it, so that it can be downloaded and opened. Each function has one location, with the same id. */
function encode(stacks: Stack[], time: number): Uint8Array {
  const stringTable = new pprof.StringTable();
  const names = [...new Set(stacks.flatMap(({ functions }) => functions))];
  const idOfName = (name: string): number => names.indexOf(name) + 1;
  const inUse = { type: stringTable.dedup('inuse_space'), unit: stringTable.dedup('bytes') };
  const profile = new pprof.Profile({
    stringTable,
    sampleType: [inUse],
    periodType: inUse,
    sample: stacks.map(({ functions, value }) => ({ value: [value], locationId: functions.map(idOfName) })),
    location: names.map(idOfName).map((id) => ({ id, mappingId: 1, line: [{ functionId: id }] })),
    function: names.map((name) => ({ id: idOfName(name), name: stringTable.dedup(name) })),
    mapping: [{ id: 1, filename: stringTable.dedup('/usr/bin/kubelet'), hasFunctions: true }],
    timeNanos: BigInt(Math.floor(time)) * 1_000_000_000n,
  });
  return gzipSync(profile.encode());
}
