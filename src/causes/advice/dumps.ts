// The commands that take two dumps of a process and bring them back. kubeleak never runs them itself.
import type { Command, Names, Step } from '../../model/guide.js';
import { type Runtime, RUNTIMES } from '../../model/signals.js';
import { compareTwo, sh } from './shell.js';

/** SIGUSR2 ends a process that does not expect it, so this sends it only to one that does. */
const SIGNAL = [
  'grep -q "^SigCgt:.*[89a-f]..$" /proc/$1/status || { echo "It is not set up for SIGUSR2." >&2; exit 1; }',
  'kill -USR2 $1',
];

const PYTHON_HANDLER =
  'import os, signal, tracemalloc; tracemalloc.start(10); signal.signal(signal.SIGUSR2, lambda *_: (print(*map(repr, tracemalloc.take_snapshot().statistics("traceback")[:500]), sep="\\n", file=open(f"/tmp/part.{os.getpid()}", "w"), flush=True), os.rename(f"/tmp/part.{os.getpid()}", f"/tmp/heap.{os.getpid()}")))';

/** Each prints one dump of the process whose id is its argument, and leaves no file behind. */
const SCRIPTS = {
  snapshot: [
    'cd /proc/$1/cwd || exit',
    'old=$(ls Heap.* 2>/dev/null)',
    ...SIGNAL,
    'for second in $(seq 600); do sleep 1',
    'new=$(ls Heap.* 2>/dev/null | grep -vxF "$old")',
    '[ "$(tail -c 2 "$new" 2>/dev/null)" = "]}" ] && cat "$new" && rm "$new" && exit',
    'done; exit 1',
  ],
  heapDump: [
    'dir=$(mktemp -d) || exit',
    'trap "rm -r $dir" EXIT',
    'jcmd $1 GC.heap_dump $dir/heap >&2 && cat $dir/heap',
  ],
  threads: ['jcmd $1 Thread.print'],
  tracemalloc: [
    ...SIGNAL,
    'for second in $(seq 600); do sleep 1',
    '[ -e /tmp/heap.$1 ] && cat /tmp/heap.$1 && rm /tmp/heap.$1 && exit',
    'done; exit 1',
  ],
};

function takeTwo(lines: string[], extension: string): (names: Names) => Command {
  const script = lines.join('; ');
  return ({ inPod, namespace, pod, container }) => {
    const dump = inPod
      ? sh`kubectl -n ${namespace} exec ${pod} -c ${container} -- sh -c ${script} sh 1`
      : sh`sh -c ${script} sh ${{ variable: 'PID' }}`;
    const steps = compareTwo('take_dump', 1800, extension, 'profile');
    return { run: `take_dump() { ${dump}; }\n${steps}`, on: inPod ? 'workstation' : 'host' };
  };
}

const SECRETS = "A dump holds the process's secrets, so keep the files as you would those.";

interface RuntimeStep extends Step {
  runtimes: [Runtime];
  text: string;
  command?: (names: Names) => Command;
}

/** A finding has the steps of its runtime. A runbook cannot know that, so it has all of them, for a pod. */
export function inEveryRunbook(steps: RuntimeStep[]): Step[] {
  return steps.flatMap(({ runtimes, text, command, ...rest }): Step[] => [
    { ...rest, runtimes, text, command, only: 'finding' },
    {
      text: `${RUNTIMES[runtimes[0]].title}: ${text}`,
      command: command && ((names) => command({ ...names, inPod: true })),
      kinds: ['process'],
      only: 'runbook',
    },
  ]);
}

export const DUMP_HEAP: RuntimeStep[] = [
  {
    text: `Start it with \`--heapsnapshot-signal=SIGUSR2\`, as in \`NODE_OPTIONS\`, and in a folder that it can write to. Then compare two heap snapshots, which show what holds the memory. Each pauses the process for seconds to minutes and can double its memory, so allow for that in its limit and its liveness probe. ${SECRETS}`,
    runtimes: ['node'],
    findsFunction: true,
    command: takeTwo(SCRIPTS.snapshot, 'heapsnapshot'),
  },
  {
    text: `Compare two heap dumps, which show what holds the memory. Each pauses the JVM for a full collection and while it writes, and needs room in \`/tmp\` for the whole heap. If that costs too much, kubeleak also reads two of \`jcmd PID GC.class_histogram\`, which name the classes that pile up. ${SECRETS}`,
    runtimes: ['jvm'],
    findsFunction: true,
    command: takeTwo(SCRIPTS.heapDump, 'hprof'),
  },
];

export const TRACE_PYTHON: RuntimeStep = {
  text: `Put this line at the start of the program: \`${PYTHON_HANDLER}\`. Then compare two listings, which show the line that made the objects. Tracing slows the program, and can double its memory. Growth that they do not show is in a C extension.`,
  runtimes: ['python'],
  findsFunction: true,
  command: takeTwo(SCRIPTS.tracemalloc, 'txt'),
};

export const DUMP_THREADS: RuntimeStep = {
  text: 'Compare two thread dumps. The group that grows is the pool that is made again and again and never shut down. Each dump pauses the JVM briefly.',
  runtimes: ['jvm'],
  findsFunction: true,
  command: takeTwo(SCRIPTS.threads, 'txt'),
};
