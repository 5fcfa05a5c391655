import { loadSettings, parseDuration } from '../config/load.js';
import type { Snapshot } from '../model/snapshot.js';
import { createMonitor } from '../monitor/monitor.js';
import { createRedactor } from '../formats/recording/redact.js';
import { recordingLine } from '../formats/recording/write.js';
import { shellQuote } from '../text/escape.js';
import { formatBytes, formatDuration, plural } from '../text/format.js';
import { EXIT } from '../system/exit.js';
import type { Flags } from '../config/from-flags.js';
import { lockRecording, RecordingFile } from './recording-file.js';
import { watch } from './watch.js';

export interface RecordFlags extends Flags {
  out: string;
  duration?: string;
  redact?: boolean;
  bodies?: boolean;
}

/** Often enough for a soak test of two minutes. */
const COMMAND_INTERVAL = '1s';

export async function run(flags: RecordFlags): Promise<number> {
  const duration = flags.duration === undefined ? Infinity : parseDuration(flags.duration, '--duration');
  const settings = await loadSettings({
    logLevel: 'warn',
    interval: flags.run && COMMAND_INTERVAL,
    ...flags,
  });
  await lockRecording(flags.out);
  const recording = new RecordingFile(flags.out);
  const redact = flags.redact ? createRedactor() : undefined;
  const bodies = new WeakMap<Snapshot, string>();
  // Only a finding makes a target worth profiling, so then the recorder judges too.
  const monitor = settings.profiles.enabled ? createMonitor(settings) : undefined;
  let requests = 0;
  let answers = 0;
  let pipeClosed = false;
  process.stdout.once('error', () => (pipeClosed = true));

  const seconds = await watch(settings, {
    onBody: flags.bodies ? (snapshot, body) => bodies.set(snapshot, body) : undefined,
    wantedProfiles: monitor && (() => monitor.wantedProfiles()),
    onSnapshot(snapshot) {
      monitor?.ingest(snapshot);
      if (snapshot.kind === 'poll') requests++;
      if (snapshot.kind === 'poll' && !snapshot.failure) answers++;
      recording.add(recordingLine(redact?.(snapshot) ?? snapshot, bodies.get(snapshot)));
    },
    tick(elapsed, feed) {
      recording.save();
      const ending = feed.ending?.();
      if (ending !== undefined) console.error(`kubeleak: ${ending}`);
      if (elapsed >= duration || pipeClosed || ending !== undefined) return undefined;
      const end =
        duration === Infinity ? 'Ctrl-C ends it' : `${formatDuration(Math.ceil(duration - elapsed))} left`;
      return `Recording: ${plural(requests, 'request')}, ${formatBytes(recording.bytes)}. ${end}.`;
    },
  });
  recording.close();

  const size = `${plural(requests, 'request')} over ${formatDuration(Math.round(seconds))} (${formatBytes(recording.bytes)})`;
  const next =
    answers > 0
      ? `Read it with: kubeleak check ${flags.run ? '--soak ' : ''}${flags.out === '-' ? '-' : shellQuote(flags.out)}`
      : 'None succeeded; "kubeleak doctor" tells why.';
  console.error(`Recorded ${size}. ${next}`);
  return EXIT.done;
}
