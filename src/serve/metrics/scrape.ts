import type { ServerContext } from '../context.js';
import { Exposition } from './exposition.js';
import { selfMetrics } from './self.js';
import { writeCluster, writeTargets } from './targets.js';
import { writeVerdicts } from './verdicts.js';

export async function renderMetrics(context: ServerContext): Promise<Buffer[]> {
  const { registry, renderSeconds } = selfMetrics();
  const stopTimer = renderSeconds.startTimer();
  const out = new Exposition();
  for (const write of [writeVerdicts, writeTargets, writeCluster]) await out.write(write(out, context));
  const blocks = await out.blocks();
  stopTimer();
  return [...blocks, Buffer.from(await registry.metrics())];
}
