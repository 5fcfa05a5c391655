import type { Clock } from '../../model/runtime.js';
import type { Settings } from '../../model/settings.js';
import { recognise } from '../../model/kinds.js';
import { PATHS } from '../../model/target.js';
import { askOnce } from './poll/exchange.js';
import { AwakeTime } from './poll/stopwatch.js';
import { openStaticTargets } from './static-targets.js';

const SECONDS = 2;

/** Whether what answers at an address shows itself to be no kubelet. One that does not answer may be a hung one. */
export async function isOtherThanKubelet(url: string, settings: Settings, clock: Clock): Promise<boolean> {
  const alone = {
    kubelets: [{ name: url, url }],
    controllerManagers: [],
    targets: [],
    shard: 0,
    totalShards: 1,
  };
  const listed = await openStaticTargets({ ...settings, ...alone }, () => clock.now());
  const options = { time: new AwakeTime(clock), timeout: Math.min(SECONDS, settings.timeout) };
  try {
    for (const target of listed.targets) {
      const { page } = await askOnce(target, PATHS.metrics, options);
      if (!page || recognise(page) === 'kubelet') return false;
      if (recognise(page) !== 'process') return true;
      const { failure, status } = await askOnce(target, PATHS.summary, options);
      return status === 404 || failure === 'bad-response';
    }
    return false;
  } finally {
    listed.close();
  }
}
