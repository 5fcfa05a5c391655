// Steps for memory that a node loses outside its pods.
import type { Step } from '../../model/guide.js';
import { sh } from './shell.js';

export const LARGEST_PROCESSES: Step = {
  text: 'List the largest processes with their cgroups. One outside `kubepods` is a service of the host.',
  on: 'node',
  command: 'ps -eo rss,etime,comm,cgroup:80 --sort=-rss | head -n 20',
};

export const LARGEST_SLAB_CACHES: Step = {
  text: 'If it is slab, see which cache is largest, and how many memory cgroups there are. Thousands more cgroups than containers are dead ones that the kernel has not freed.',
  on: 'node',
  command:
    "slabtop -o -s c | head -n 15; grep '^nr_dying_descendants' /sys/fs/cgroup/cgroup.stat; grep '^memory' /proc/cgroups",
};

export const FULLEST_TMPFS: Step = {
  text: 'If it is tmpfs, see which mount holds it. `/run` fills with logs and with what dead containers left.',
  on: 'node',
  command: 'df -k -t tmpfs | sort -n -r -k 3 | head',
};

export const REBOOT: Step = {
  text: "If the kernel holds it, only a reboot frees it. Drain the node first. Then look for the cache's name, or the driver's, in the notes of newer kernels.",
  command: ({ node }) => sh`kubectl drain ${node} --ignore-daemonsets`,
};
