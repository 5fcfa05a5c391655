import type { Guide } from '../../model/guide.js';
import { guide as churnLeak } from './churn-leak.js';
import { guide as connectionLeak } from './connection-leak.js';
import { guide as containerLeak } from './container-leak.js';
import { guide as goroutineLeak } from './goroutine-leak.js';
import { guide as heapLeak } from './heap-leak.js';
import { guide as oomSpike } from './oom-spike.js';
import { guide as runtimeLeak } from './runtime-leak.js';
import { guide as seriesLeak } from './series-leak.js';
import { guide as statsHang } from './stats-hang.js';
import { guide as streamLeak } from './stream-leak.js';
import { guide as unexplainedGrowth } from './unexplained-growth.js';

export const guides: { id: string; guide: Guide }[] = [
  { id: 'stats-hang', guide: statsHang },
  { id: 'stream-leak', guide: streamLeak },
  { id: 'series-leak', guide: seriesLeak },
  { id: 'churn-leak', guide: churnLeak },
  { id: 'connection-leak', guide: connectionLeak },
  { id: 'goroutine-leak', guide: goroutineLeak },
  { id: 'heap-leak', guide: heapLeak },
  { id: 'unexplained-growth', guide: unexplainedGrowth },
  { id: 'runtime-leak', guide: runtimeLeak },
  { id: 'oom-spike', guide: oomSpike },
  { id: 'container-leak', guide: containerLeak },
];
