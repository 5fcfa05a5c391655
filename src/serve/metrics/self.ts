import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { SELF_METRICS } from '../../model/metrics.js';
import { version } from '../version.js';

// These walk every open socket on each scrape, and their `_total` gauges break the naming convention.
const UNWANTED = /^nodejs_active_/;

export interface SelfMetrics {
  registry: Registry;
  renderSeconds: Gauge;
}

let self: SelfMetrics | undefined;

/** kubeleak's own process, event-loop lag included. Made once: prom-client cannot stop its observers. */
export function selfMetrics(): SelfMetrics {
  if (self) return self;
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  for (const { name } of registry.getMetricsAsArray()) {
    if (UNWANTED.test(name)) registry.removeSingleMetric(name);
  }
  const [buildInfo, renderSeconds] = [SELF_METRICS.buildInfo, SELF_METRICS.renderDuration].map(
    ({ name, help, labels }) => new Gauge({ name, help, labelNames: labels, registers: [registry] }),
  ) as [Gauge, Gauge];
  buildInfo.set({ version }, 1);
  self = { registry, renderSeconds };
  return self;
}
