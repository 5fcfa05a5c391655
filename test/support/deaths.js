// Pods that died for memory, in the forms that people have them in.
export const UID = '0330b2c1-a15b-4cdd-b5e5-72d4a90bee82';
export const CONTAINER_ID = 'ab12'.repeat(16);
export const KILLED_AT = Date.parse('2026-03-02T06:20:00Z') / 1000;

/** A pod of the Deployment shop/cart, whose container `api` was OOM-killed after 20 minutes. */
export function deadPod({ name = 'cart-7c9d5b6f84-x2v4q', container, ended, status, spec } = {}) {
  const terminated = {
    containerID: `containerd://${CONTAINER_ID}`,
    exitCode: 137,
    finishedAt: '2026-03-02T06:20:00Z',
    reason: 'OOMKilled',
    startedAt: '2026-03-02T06:00:00Z',
    ...ended,
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name,
      namespace: 'shop',
      ownerReferences: [{ controller: true, kind: 'ReplicaSet', name: 'cart-7c9d5b6f84' }],
      uid: UID,
    },
    spec: {
      containers: [{ name: 'api', resources: { limits: { memory: '512Mi' } }, ...container }],
      nodeName: 'worker-1',
      ...spec,
    },
    status: {
      containerStatuses: [
        { lastState: { terminated }, name: 'api', ready: true, restartCount: 14, state: { running: {} } },
      ],
      hostIP: '192.0.2.10',
      phase: 'Running',
      ...status,
    },
  };
}

export const EVICTION =
  'The node was low on resource: memory. Threshold quantity: 100Mi, available: 52000Ki. ' +
  'Container api was using 490Mi, request is 128Mi, has larger consumption of memory. ';

export function evictedPod(name, message = EVICTION) {
  const conditions = [{ type: 'DisruptionTarget', lastTransitionTime: '2026-03-02T06:20:00Z' }];
  return deadPod({
    name,
    status: { phase: 'Failed', reason: 'Evicted', message, conditions, containerStatuses: undefined },
  });
}

const POD_CGROUP = `/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod${UID.replaceAll('-', '_')}.slice`;
const CGROUP = `${POD_CGROUP}/cri-containerd-${CONTAINER_ID}.scope`;
const killed = (pid, name) =>
  `Killed process ${pid} (${name}) total-vm:900000kB, anon-rss:307200kB, file-rss:80kB, shmem-rss:1024kB`;

export const KERNEL = {
  atLimit: [
    'java invoked oom-killer: gfp_mask=0xcc0(GFP_KERNEL), order=0, oom_score_adj=969',
    'memory: usage 524288kB, limit 524288kB, failcnt 141',
    `Memory cgroup stats for ${CGROUP}:`,
    'anon 314572800',
    'file 1048576',
    `oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),mems_allowed=0,oom_memcg=${CGROUP},task_memcg=${CGROUP},task=java,pid=4242,uid=0`,
    `Memory cgroup out of memory: ${killed(4242, 'java')}`,
    `Tasks in ${CGROUP} are going to be killed due to memory.oom.group set`,
    `Memory cgroup out of memory: ${killed(4200, 'sh')}`,
  ],
  atLimitBefore4_19: [
    'java invoked oom-killer: gfp_mask=0xd0, order=0, oom_score_adj=969',
    `Task in ${CGROUP} killed as a result of limit of ${CGROUP}`,
    'memory: usage 524288kB, limit 524288kB, failcnt 189',
    'Memory cgroup out of memory: Kill process 4200 (sh) score 0 or sacrifice child',
    killed(4242, 'java'),
  ],
  nodeWide: [
    'kubelet invoked oom-killer: gfp_mask=0x140dca(GFP_HIGHUSER_MOVABLE), order=0, oom_score_adj=-999',
    `oom-kill:constraint=CONSTRAINT_NONE,nodemask=(null),mems_allowed=0,global_oom,task_memcg=${CGROUP},task=java,pid=4242,uid=0`,
    `Out of memory: ${killed(4242, 'java')}`,
  ],
  allPods: [
    'memory: usage 7340032kB, limit 7340032kB, failcnt 9',
    `oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),oom_memcg=/kubepods.slice,task_memcg=${CGROUP},task=java,pid=4242,uid=0`,
    `Memory cgroup out of memory: ${killed(4242, 'java')}`,
  ],
};

export const journal = (lines, prefix = 'Mar 02 06:20:00 worker-1 kernel: ') =>
  lines.map((line) => `${prefix}${line}\n`).join('');

const pages = (mebibytes) => mebibytes * 256;
const task = (pid, name, mebibytes) =>
  `[   ${pid}]     0  ${pid}  ${pages(2 * mebibytes)}  ${pages(mebibytes)}   131072        0           969 ${name}`;

/** The report of a node of 16 GiB that ran out, with this many MiB of anonymous memory and of slab. */
const nodeReport = (anonymous, slab, ...table) => [
  KERNEL.nodeWide[0],
  'Mem-Info:',
  `active_anon:${pages(anonymous)} inactive_anon:${pages(1024)} isolated_anon:0`,
  ` active_file:${pages(10)} inactive_file:${pages(10)} isolated_file:0`,
  ` slab_reclaimable:${pages(40)} slab_unreclaimable:${pages(slab)}`,
  ` mapped:9 shmem:${pages(1024)} pagetables:${pages(40)} bounce:0`,
  'Node 0 active_anon:1000kB inactive_anon:1000kB shmem:1000kB',
  `${pages(16_384)} pages RAM`,
  ...table,
  task(4241, 'java', 300),
  task(4242, 'java', 300),
  task(4300, 'Web Content', 4),
  ...KERNEL.nodeWide.slice(1),
];

/** Reports with the figures that say what held the memory. */
export const REPORTS = {
  kubeletFillsNode: nodeReport(13_312, 200, task(1000, 'kubelet', 12_288)),
  slabFillsNode: nodeReport(
    1024,
    12_288,
    'Unreclaimable slab info:',
    'Name                      Used          Total',
    'task_struct             7000KB       8192KB',
    'kmalloc-64          11534000KB   11534336KB',
  ),
  slabFillsLimit: [
    ...KERNEL.atLimit.slice(0, 3),
    ...Object.entries({
      anon: 20,
      file: 2,
      kernel: 490,
      shmem: 1,
      slab_reclaimable: 478,
      slab_unreclaimable: 2,
      slab: 480,
    }).map(([name, mebibytes]) => `${name} ${mebibytes * 2 ** 20}`),
    ...KERNEL.atLimit.slice(5),
  ],
};
