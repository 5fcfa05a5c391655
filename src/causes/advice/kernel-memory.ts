// Memory that the kernel holds for a container: page cache, tmpfs and slab.
import type { Step } from '../../model/guide.js';
import { compareTwo, sh } from './shell.js';

export const READ_MEMORY_STAT: Step = {
  text: "See which of the kernel's parts grows: `file` is page cache, `shmem` is tmpfs or shared memory, and `slab` is kernel memory. On cgroup v1 the file is /sys/fs/cgroup/memory/memory.stat.",
  command({ namespace, pod, container }) {
    const read = sh`kubectl -n ${namespace} exec ${pod} -c ${container} -- cat /sys/fs/cgroup/memory.stat`;
    return compareTwo(read, 3600, 'txt', 'check');
  },
};

export const FREE_TMPFS: Step = {
  text: 'For tmpfs or shared memory, find the files that pile up in /dev/shm or in an emptyDir with `medium: Memory`, and have them removed, or move the volume to disk. They outlast a restart of the container.',
};

export const FREE_SLAB: Step = {
  text: "For kernel memory (slab), `slabtop` on the node names the cache. `dentry` grows with each look-up of a file that does not exist, as an old curl's exec probe makes by the thousand; sockets and inotify watches have caches of their own. Heap profiles will show nothing.",
};
