import { residentSeries } from '../causes/evidence/memory.js';
import { kubeletOf, type ClusterHistory } from '../history/cluster.js';
import type { PageHistory } from '../history/page.js';
import { podKey } from '../history/pods.js';
import { isFresh, isPoll } from '../history/requests.js';
import { read, type Series } from '../history/series.js';
import type { TargetHistory } from '../history/target.js';
import { workloadKey } from '../history/workloads.js';
import type { Signal, Subject } from '../model/report.js';
import type { MetricsSettings } from '../model/settings.js';
import { isBesideKubelet } from '../model/signals.js';
import { idOf, PATHS, targetKey, targetOf, type Path } from '../model/target.js';
import { HOUR } from '../model/units.js';
import type { Chart, PathView, TargetView } from '../model/view.js';
import { sum } from '../trend/statistics.js';
import { perSecondOf } from '../trend/window.js';
import { exportedFamilies } from './exported-families.js';

const COUNTED = { series: PATHS.metrics, cadvisorSeries: PATHS.cadvisor, probeSeries: PATHS.probes };

export function viewTarget(
  cluster: ClusterHistory,
  target: TargetHistory,
  settings: MetricsSettings,
  now: number,
): TargetView {
  const { node, signals, vitals } = target;
  const fresh = (
    path: Path,
    series: Series | undefined,
    source: TargetHistory | undefined = target,
  ): number | undefined => (isFresh(source.paths.get(path), series?.time, now) ? series?.value : undefined);
  const metrics = target.paths.get(PATHS.metrics);
  const known = isFresh(metrics, metrics?.lastSuccess, now) ? vitals : { version: vitals.version };
  return Object.assign(idOf(target), {
    vitals: Object.assign({}, known, {
      residentBytes:
        known.residentBytes ?? fresh(PATHS.summary, signals.cgroupBytes, kubeletOf(cluster, node)),
      runningPods: known.runningPods ?? fresh(PATHS.summary, signals.pods),
    }),
    runtimeBytes: fresh(PATHS.summary, signals.runtimeBytes),
    outsideBytes: fresh(PATHS.summary, signals.outsideBytes),
    availableBytes: fresh(PATHS.summary, signals.availableBytes),
    paths: [...target.paths]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([path, { recent, durations, lastSuccess }]) => {
        const page = target.pages.get(path);
        const last = recent.at(-1);
        // An old answer, as from a checkpoint while the nodes cannot be listed, says nothing of now.
        const history = target.paths.get(path);
        const current = !history?.interval || isFresh(history, last?.time, now);
        const up = last !== undefined && !last.failure && !last.late && current;
        return {
          path,
          up,
          lastSuccess,
          durations,
          recent: recent.filter(isPoll),
          page: page && fresh(path, page.total) !== undefined ? viewPage(target, page, settings) : undefined,
        };
      }),
  });
}

function viewPage(target: TargetHistory, page: PageHistory, settings: MetricsSettings): PathView['page'] {
  const families = exportedFamilies(page, settings).map((name) => ({
    name,
    series: page.counts.get(name) ?? 0,
    labels: page.labels.get(name) ?? [],
    // Only the page shows this, so a scrape of 5,000 nodes should not pay for it.
    seriesPerHour(): number | undefined {
      const rate = perSecondOf(page.grown.get(name)?.series, page.total.time - 2 * HOUR, {
        starts: target.starts.times,
        warmUp: 0,
      });
      return rate === undefined ? undefined : rate * HOUR;
    },
  }));
  const series = page.total.value;
  return {
    series,
    truncated: page.truncated,
    families,
    other: series - sum(families.map((family) => family.series)),
  };
}

export function viewChart(cluster: ClusterHistory, subject: Subject, signal: Signal, from: number): Chart {
  const { node = '', namespace = '', pod = '' } = subject;
  const available = kubeletOf(cluster, node)?.signals.availableBytes?.value;
  const ceilingOf = (series: Series | undefined, limit?: number): Pick<Chart, 'ceiling' | 'isLimit'> => ({
    ceiling: limit ?? (series && available !== undefined ? series.value + available : undefined),
    isLimit: limit !== undefined,
  });
  const saved = subject.series === undefined ? undefined : cluster.pods.get(subject.series);
  if (saved?.series?.shows === 'node') {
    // A series of free memory is kept as what is in use, under a total that may be made up.
    const { life, limitBytes = 0 } = saved.containers[0] ?? {};
    return {
      signal: 'availableBytes',
      points: pointsOf(life?.memory, from).map(([time, bytes]) => [time, limitBytes - bytes]),
    };
  }
  if (signal === 'containerBytes' || signal === 'workingSetBytes') {
    const container = cluster.pods
      .get(subject.series ?? podKey({ namespace, name: pod }))
      ?.containers.find(({ name }) => name === (subject.container ?? ''));
    const lives = [...(container?.kills ?? []).map(({ life }) => life), container?.previous, container?.life];
    // The working set is kept only from when it stands well above the rest.
    const own = lives
      .flatMap((life) => {
        const above = pointsOf(signal === 'workingSetBytes' ? life?.workingSet : undefined, from);
        return [
          ...pointsOf(life?.memory, from).filter(([time]) => time < (above[0]?.[0] ?? Infinity)),
          ...above,
        ];
      })
      .sort(([a], [b]) => a - b);
    // Before this pod's own history comes that of the pods that it replaced.
    const earlier = pointsOf(cluster.workloads.get(workloadKey(subject))?.memory, from);
    const points = [...earlier.filter(([time]) => time < (own[0]?.[0] ?? Infinity)), ...own];
    const kills = container?.kills?.map(({ time }) => time).filter((time) => time >= from);
    return { points, kills, ...ceilingOf(container?.life?.memory, container?.limitBytes) };
  }
  const target = cluster.targets.get(targetKey(targetOf(subject)));
  if (!target) return { points: [] };
  if (signal === 'series' || signal === 'cadvisorSeries' || signal === 'probeSeries')
    return { points: pointsOf(target.pages.get(COUNTED[signal])?.total, from) };
  if (signal === 'residentBytes') {
    const series = residentSeries(target);
    return { points: pointsOf(series, from), ...ceilingOf(series, target.limitBytes) };
  }
  const series = target.signals[signal];
  return {
    points: pointsOf(series, from),
    ...(isBesideKubelet(signal) && ceilingOf(series)),
  };
}

function pointsOf(series: Series | undefined, from: number): Chart['points'] {
  if (!series || series.time < from) return [];
  const { times, values } = read(series, from);
  const points = times.map((time, index): [number, number] => [time, values[index] ?? NaN]);
  // A bucket shows its floor, but the chart should end at the value that the text quotes.
  return [...points.filter(([time]) => time < series.time), [series.time, series.value]];
}
