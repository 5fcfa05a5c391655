import type { Outcome, Remark } from '../model/outcome.js';
import type { Report, Subject } from '../model/report.js';
import type { Settings } from '../model/settings.js';
import { isSample, type Observation } from '../model/snapshot.js';
import { assembleReport } from '../monitor/assemble.js';
import { createMonitor, type MonitorOptions } from '../monitor/monitor.js';
import { systemClock } from '../system/clock.js';
import { withLimit } from './limit.js';
import { Selection } from './selection.js';
import { isInconclusive } from './soak.js';
import { Timeline } from './timeline.js';

/** What the flags ask of every input alike. */
export interface Question {
  namespace?: string;
  limitBytes?: number;
  soak?: boolean;
}

type TimelineOptions = Pick<MonitorOptions, 'killsSince'> & { cluster?: string; timeless?: true };

/** One run of `check`. Each source gives it observations, and says what it could not read. */
export class Run {
  readonly unread: Remark[] = [];
  readonly readAs: Remark[] = [];
  readonly goroutineDumps: Outcome['goroutineDumps'] = [];
  readonly profilePairs: string[] = [];
  readonly timelines: Timeline[] = [];
  readonly selection: Selection;
  /** Some process has only one dump, which could show no leak. */
  hasLoneDump = false;
  private readonly today = systemClock.now();
  private timeless = true;
  private limitApplied = false;

  constructor(
    readonly settings: Settings,
    readonly question: Question = {},
  ) {
    this.selection = new Selection(settings.cluster.nodes, question.namespace);
  }

  /** A `timeless` one is for files that show one moment. */
  addTimeline({ cluster, timeless, killsSince }: TimelineOptions = {}): Timeline {
    const run = timeless ? 'two-moments' : this.question.soak ? 'soak' : 'ongoing';
    const monitor = createMonitor({ ...this.settings, killsSince, run, today: this.today, keepEnded: true });
    const limitBytes = timeless ? undefined : this.question.limitBytes;
    const admit = (observation: Observation): Observation | undefined => {
      if (!this.isSelected(observation)) return undefined;
      const limited = limitBytes === undefined ? undefined : withLimit(observation, limitBytes);
      this.limitApplied ||= limited !== undefined;
      return limited ?? observation;
    };
    const timeline = new Timeline(monitor, admit, cluster);
    this.timelines.push(timeline);
    this.timeless &&= timeless === true;
    return timeline;
  }

  /** The flags that changed nothing, each with the reason. */
  idleFlags(): string[] {
    const { node, namespace } = this.selection;
    const idle = [node, namespace]
      .filter(({ hasNoEffect }) => hasNoEffect)
      .map(({ label }) => `--${label} has no effect, since the input names no ${label}.`);
    if (this.question.limitBytes !== undefined && !this.limitApplied)
      idle.push(
        "--limit has no effect, since the input has no container's or application's memory over time.",
      );
    return idle;
  }

  conclude(): Outcome {
    const { selection, timelines, readAs, goroutineDumps, timeless } = this;
    const { alerts } = this.settings.alerting;
    const verdicts = timelines.map((timeline) => timeline.verdicts());
    const report: Report =
      verdicts.length === 0
        ? { time: this.today, findings: [], unknown: [] }
        : assembleReport(verdicts, alerts, selection);
    const sources = timelines.flatMap(({ inputs, extent }) =>
      inputs.map((name) => (extent ? `${name} (${extent})` : name)),
    );
    const mismatches = [selection.node, selection.namespace].flatMap(({ mismatch }) =>
      mismatch === undefined
        ? []
        : { name: timelines.flatMap(({ inputs }) => inputs).join(', '), detail: mismatch },
    );
    const holding = ({ cluster }: Subject): Timeline[] =>
      timelines.filter((timeline) => (timeline.cluster ?? cluster) === cluster);
    return {
      report,
      sources,
      unread: [...this.unread, ...timelines.flatMap((timeline) => timeline.unread()), ...mismatches],
      readAs,
      goroutineDumps,
      profilePairs: this.profilePairs,
      timeless,
      inconclusive: this.question.soak
        ? timeless || isInconclusive(report)
        : this.hasLoneDump || timelines.some((timeline) => hasOnlyUnjudgedSeries(timeline, report)),
      history: {
        chart: (subject, signal, seconds) =>
          holding(subject)
            .map(({ monitor }) => monitor.chart(subject, signal, seconds))
            .find(({ points }) => points.length > 0) ?? { points: [] },
        profiles: (id, since) => timelines.flatMap(({ monitor }) => monitor.profiles(id, since)),
      },
      alerts,
    };
  }

  /** Other nodes' pods stay in, since they load the cluster's controllers. A file's series are selected whole, beforehand. */
  private isSelected(observation: Observation): boolean {
    const { selection } = this;
    if (observation.kind === 'pod') {
      selection.keeps({ node: observation.pod.node });
      return selection.namespace.keeps(observation.pod.namespace);
    }
    if (!isSample(observation)) return true;
    for (const { namespace } of observation.summary?.pods ?? []) selection.namespace.keeps(namespace);
    return selection.keeps({ node: observation.node, component: observation.component });
  }
}

function hasOnlyUnjudgedSeries({ monitor }: Timeline, { unknown }: Report): boolean {
  const unjudged = new Set(unknown.map(({ subject }) => subject.series));
  const series = [...monitor.state.cluster.pods.values()].flatMap((pod) => pod.series ?? []);
  return series.length > 0 && series.every(({ subject }) => unjudged.has(subject.series));
}
