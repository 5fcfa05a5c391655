// Simulated memory over time, in the layouts of the tools that people log it with.
export const MiB = 2 ** 20;
export const START = Date.parse('2026-03-14T18:00:00Z') / 1000;

/** `{time, leak, flat}` in seconds and bytes. The leak climbs from 200 to 1,400 MiB, and passes a midnight. */
export function samples(count = 145, step = 600) {
  return Array.from({ length: count }, (_, at) => ({
    time: START + at * step,
    leak: Math.round((200 + (1200 * at) / (count - 1) + ((at * 7) % 3)) * MiB) + 1234,
    flat: (300 + ((at * 5) % 4)) * MiB + 4321,
  }));
}

export const iso = (time) => new Date(time * 1000).toISOString().replace('.000', '');
export const local = (time) => iso(time).slice(0, 19).replace('T', ' ');
export const clock = (time) => iso(time).slice(11, 19);
const halfDay = (time) =>
  new Date(time * 1000).toLocaleTimeString('en-US', { timeZone: 'UTC' }).replace(/\s/, ' ').padStart(11, '0');

/** As `date` prints it. */
export function date(time) {
  const [weekday, day, month, year] = new Date(time * 1000).toUTCString().replace(',', '').split(' ');
  return `${weekday} ${month} ${day.replace(/^0/, ' ')} ${clock(time)} UTC ${year}`;
}

const kib = (bytes) => Math.round(bytes / 1024);
const mib = (bytes) => Math.round(bytes / MiB);
const docker = (bytes) =>
  bytes < 1024 * MiB ? `${(bytes / MiB).toPrecision(4)}MiB` : `${(bytes / 1024 / MiB).toPrecision(4)}GiB`;
const TOTAL = 4096 * MiB;

/** A header, and the lines of each sample. */
const log = (header, linesOf) => (all) =>
  `${[header, ...all.flatMap(linesOf)].filter((line) => line !== '').join('\n')}\n`;
const both = (lineOf) => (sample, at) => [
  lineOf(sample.leak, 'cart', 41, sample.time, at),
  lineOf(sample.flat, 'web', 52, sample.time, at),
];
const dated =
  (lines, ...headers) =>
  (sample, at) => [date(sample.time), ...headers, ...[lines(sample, at)].flat()];

const psAux = (bytes, name, pid, _, at) =>
  `app  ${pid}  0.3  1.2 ${kib(bytes) + 900_000 + at} ${kib(bytes)} ?  ${at % 3 ? 'Sl' : 'Rl'}  09:12   ${at}:02 node /srv/${name}.js --port 80${pid}`;
const dockerRow = (bytes, name, pid, _, at) =>
  `3fa1c9e0b7${pid}   ${name}   ${at % 7}.12%   ${docker(bytes)} / 2GiB   9.81%   ${at + 1}.2MB / ${at}.5MB   0B / 0B   ${10 + (at % 3)}`;
const DOCKER = 'CONTAINER ID   NAME   CPU %   MEM USAGE / LIMIT   MEM %   NET I/O   BLOCK I/O   PIDS';
const BANNER = 'Linux 6.8.0-45-generic (worker-1) \t03/14/26 \t_x86_64_\t(2 CPU)\n';
const PIDSTAT = 'UID       PID  minflt/s  majflt/s     VSZ     RSS   %MEM  Command';
const pidstat = (stamp) =>
  both(
    (bytes, name, pid, time) =>
      `${stamp(time)}   1000  ${pid}   3.20   0.00 ${2 * kib(bytes)} ${kib(bytes)}   1.20  ${name}`,
  );

/**
 * Each has the leak, and most a flat series too. `limit` is the limit that it gives, `free` says that it shows
 * what is left, `timeless` that it has no date, and `flags` are what it needs.
 */
export const LOGS = {
  'ps under date': {
    write: log(
      '',
      dated(({ leak }) => `${kib(leak)}`, '  RSS'),
    ),
  },
  'ps with columns': {
    write: log(
      '',
      dated(
        both((bytes, name, pid) => `  ${pid} ${kib(bytes)} ${2 * kib(bytes)} ${name}`),
        '  PID   RSS    VSZ COMMAND',
      ),
    ),
  },
  'ps aux': {
    write: log('', dated(both(psAux), 'USER  PID %CPU %MEM    VSZ   RSS TTY  STAT START   TIME COMMAND')),
  },
  'ps aux through grep': { write: log('', dated(both(psAux))) },
  'ps with no header': {
    flags: { unit: 'KiB' },
    write: log(
      '',
      both((bytes, _, pid, time) => `${time} ${pid} ${kib(bytes)}`),
    ),
  },
  'ps with its own elapsed time': {
    timeless: true,
    write: log(
      '    ELAPSED   RSS   PID',
      ({ time, leak }) =>
        `${clock(time - START).replace(/^00:/, time - START >= 86400 ? '1-00:' : '')} ${kib(leak)} 41`,
    ),
  },
  'top -b': {
    timeless: true,
    write: log('', ({ time, leak }) => [
      `top - ${clock(time)} up 15 min,  0 user,  load average: 1.61, 1.49, 0.83`,
      'Tasks:   1 total,   0 running,   1 sleeping,   0 stopped,   0 zombie',
      '%Cpu(s): 10.0 us,  0.0 sy,  0.0 ni, 90.0 id,  0.0 wa,  0.0 hi,  0.0 si,  0.0 st',
      'MiB Mem :  24102.7 total,  23024.0 free,    510.1 used,    843.3 buff/cache',
      'MiB Swap:      0.0 total,      0.0 free,      0.0 used.  23592.7 avail Mem\n',
      '  PID USER      PR  NI    VIRT    RES    SHR S  %CPU  %MEM     TIME+ COMMAND',
      `   41 app       20   0 1388768 ${kib(leak) < 1e6 ? kib(leak) : `${(leak / 2 ** 30).toFixed(2)}g`}  18476 S   5.0   0.7   0:02.10 cart`,
    ]),
  },
  pidstat: {
    timeless: true,
    write: (all) =>
      `${log(`${BANNER}\n18:00:00      ${PIDSTAT}`, pidstat(clock))(all)}Average:  1000  41  3.20  0.00 9 9 1.20  cart\n`,
  },
  'pidstat in the US': {
    timeless: true,
    write: log(`${BANNER}\n06:00:00 PM   ${PIDSTAT}`, pidstat(halfDay)),
  },
  'pidstat -h -H': { write: log(`${BANNER}\n# Time        ${PIDSTAT}`, pidstat(String)) },
  'pidstat -ru': {
    timeless: true,
    write: log(BANNER, (sample) => [
      `\n${clock(sample.time)}  UID  PID  %usr %system  %guest   %wait    %CPU   CPU  Command`,
      `${clock(sample.time)}  1000  41  1.00    0.00    0.00    0.00    1.00     0  cart`,
      `\n${clock(sample.time)}  ${PIDSTAT}`,
      ...pidstat(clock)(sample),
    ]),
  },
  sar: {
    timeless: true,
    limit: TOTAL,
    write: log(
      `${BANNER}\n18:00:00    kbmemfree   kbavail kbmemused  %memused kbbuffers  kbcached  kbcommit   %commit`,
      ({ time, leak }, at) =>
        `${clock(time)}  ${kib(TOTAL - leak) - 5000 * at} ${kib(TOTAL - leak)} ${kib(leak)}  9,23  28936 ${5000 * at} 95248  0,39`,
    ),
  },
  'sar before it had kbavail': {
    timeless: true,
    free: true,
    limit: TOTAL,
    write: log(
      `${BANNER}\n18:00:00    kbmemfree kbmemused  %memused kbbuffers  kbcached`,
      ({ time, leak }, at) =>
        `${clock(time)}  ${kib(TOTAL - leak) - 9000 * at} ${kib(leak) + 9000 * at}  9.23  0 ${9000 * at}`,
    ),
  },
  'free -m': {
    flags: { unit: 'MiB' },
    limit: TOTAL,
    write: log(
      '',
      dated(
        ({ leak }) => [
          `Mem:  4096  ${mib(leak)}  ${3996 - mib(leak)}  13  100  ${4096 - mib(leak)}`,
          'Swap:  0  0  0',
        ],
        '       total  used  free  shared  buff/cache  available',
      ),
    ),
  },
  VmRSS: {
    write: log(
      '',
      dated(({ leak }) => [
        'Name:\tcart',
        'State:\tS (sleeping)',
        `VmSize:\t ${3 * kib(leak)} kB`,
        `VmRSS:\t  ${kib(leak)} kB`,
      ]),
    ),
  },
  'names and values': {
    write: log(
      '',
      both((bytes, _, pid, time, at) => `[${local(time)}] pid=${pid} rss=${mib(bytes)}Mi threads=${at}`),
    ),
  },
  'docker stats': { limit: 2048 * MiB, write: log('', dated(both(dockerRow), DOCKER)) },
  'docker stats under a title': {
    limit: 2048 * MiB,
    write: log('', (sample, at) => [
      `--- Docker stats: ${local(sample.time)} ---`,
      DOCKER,
      ...both(dockerRow)(sample, at),
    ]),
  },
  'docker stats, each line stamped': {
    limit: 2048 * MiB,
    write: log(
      '',
      both((...row) => `${iso(row[3])} ${dockerRow(...row)}`),
    ),
  },
  'docker stats as CSV': {
    limit: 2048 * MiB,
    write: log(
      'Timestamp,Name,CPUPerc,MemUsage,MemPerc,NetIO,BlockIO,PIDs',
      both(
        (bytes, name, _, time, at) =>
          `${time},${name},0.14%,"${docker(bytes)} / 2GiB",0.62%,"${at}MB / 1.14GB","0B / 0B",40`,
      ),
    ),
  },
  'docker stats as CSV under date': {
    limit: 2048 * MiB,
    write: log('', dated(both((bytes, name) => `${name},0.14%,${docker(bytes)} / 2GiB`))),
  },
  'docker stats as JSON under date': {
    limit: 2048 * MiB,
    write: log(
      '',
      dated(
        both((bytes, Name) =>
          JSON.stringify({ CPUPerc: '0.14%', MemUsage: `${docker(bytes)} / 2GiB`, Name }),
        ),
      ),
    ),
  },
  '/proc/meminfo': {
    free: true,
    limit: TOTAL,
    write: log(
      '',
      dated(({ leak }) => [
        `MemTotal:  ${kib(TOTAL)} kB`,
        `MemFree:  ${kib(TOTAL - leak) - 9000} kB`,
        `MemAvailable:  ${kib(TOTAL - leak)} kB`,
        'Cached:  9000 kB',
      ]),
    ),
  },
  'kubectl top pods': {
    write: log(
      '',
      dated(
        both((bytes, name) => `shop   ${name}-0   3m   ${mib(bytes)}Mi`),
        'NAMESPACE   NAME   CPU(cores)   MEMORY(bytes)',
      ),
    ),
  },
  'kubectl top nodes': {
    write: log(
      '',
      dated(
        both((bytes, name) => `${name}   310m   7%   ${mib(bytes)}Mi   21%`),
        'NAME   CPU(cores)   CPU(%)   MEMORY(bytes)   MEMORY(%)',
      ),
    ),
  },
  'kubectl top, its first line stamped': {
    write: log(
      '',
      both(
        (bytes, name, pid, time) => `${pid === 41 ? `${local(time)} ` : ''}${name}-0   3m   ${mib(bytes)}Mi`,
      ),
    ),
  },
  'dotnet-counters': {
    write: log('Timestamp,Provider,Counter Name,Counter Type,Mean/Increment', ({ time, leak }, at) =>
      [
        `dotnet.process.memory.working_set (By),Metric,${leak}`,
        `dotnet.gc.heap.total_allocated (By / 1 sec),Rate,${1e8 * at}`,
        `dotnet.jit.compiled_methods ({method} / 1 sec),Rate,${at}`,
        `dotnet.timer.count ({timer}),Metric,${at}`,
      ].map((rest) => `${iso(time).replace(/(....)-(..)-(..)T(.*)Z/, '$2/$3/$1 $4')},System.Runtime,${rest}`),
    ),
  },
  'a percentage': {
    flags: { limit: '2Gi' },
    write: log(
      'time,cpu %,mem %',
      ({ time, leak }, at) => `${iso(time)},${at / 2},${((100 * leak) / 2 ** 31).toFixed(2)}`,
    ),
  },
  Kibana: {
    write: (all) =>
      log(
        '"@timestamp per 10 minutes","Average memory"',
        ({ time, leak }) =>
          `"${date(time).replace(/... (...) +(\d+) (\S+) UTC (\d+)/, '$1 $2, $4 @ $3.000')}","${docker(leak).replace('i', '')}"`,
      )(all.toReversed()),
  },
  CloudWatch: {
    write: log(
      'Id,m1,m2\nStatusCode,Complete,Complete\nMessages,,\nFull label,PodName:cart pod_memory_working_set,PodName:cart pod_cpu_usage_total\nLabel,cart,cart',
      ({ time, leak }, at) => `${local(time).replaceAll('-', '/')},${leak},${1e8 * at}`,
    ),
  },
  "CloudWatch's JSON": {
    write: (all) =>
      JSON.stringify(
        {
          MetricDataResults: [
            {
              Id: 'm1',
              Label: 'mem_used',
              Timestamps: all.map(({ time }) => iso(time)).reverse(),
              Values: all.map(({ leak }) => leak).reverse(),
              StatusCode: 'Complete',
            },
          ],
        },
        null,
        4,
      ),
  },
  "CloudWatch's statistics": {
    write: (all) =>
      JSON.stringify({
        Label: 'MemoryUtilized',
        Datapoints: all.map(({ time, leak }) => ({
          Timestamp: iso(time),
          Average: mib(leak),
          Unit: 'Megabytes',
        })),
      }),
  },
  'Google Cloud': {
    write: log(
      'TimeSeries ID,a-0-0,b-0-0\nproject_id,4711,4711\npod_name,cart-0,web-0',
      ({ time, leak, flat }) =>
        `${date(time + 7200).replace(/(.*) (\S+) UTC (\d+)/, '$1 $3 $2')} GMT+0200 (Eastern European Standard Time),${leak},${flat}`,
    ),
  },
  "Google Cloud's JSON": {
    write: (all) =>
      JSON.stringify({
        timeSeries: ['non-evictable', 'evictable'].map((type, at) => ({
          metric: { type: 'kubernetes.io/container/memory/used_bytes', labels: { memory_type: type } },
          resource: { labels: { namespace_name: 'shop', pod_name: 'cart-0', container_name: 'api' } },
          points: all.map(({ time, leak }) => ({
            interval: { endTime: iso(time) },
            value: { int64Value: String(leak * (at + 1)) },
          })),
        })),
      }),
  },
  'lines of JSON': {
    write: log('', ({ time, leak }, at) =>
      JSON.stringify({ ts: time * 1000, requests: at, memory: { rss: leak } }),
    ),
  },
};
