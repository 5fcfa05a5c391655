// How well kubeleak names leaks and keeps quiet: on public traces, beside four baselines, on simulated clusters,
// and in soak tests of real programs.
// Usage: npm run scorecard -- [traces|simulated|programs] [--every N] [--seed N] [--trials N] [--days N]
//        [--container-days N] [--only CAUSE] [--recordings FOLDER] [--verbose]
import { parseArgs } from 'node:util';
import { printPrograms } from './scorecard/programs.js';
import { printTraces } from './scorecard/real-tables.js';
import { printSimulated } from './scorecard/simulated.js';

// Thresholds are tuned on all of the traces, and on seeds below 300,000.
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    every: { type: 'string', default: '4' },
    seed: { type: 'string', default: '300000' },
    trials: { type: 'string', default: '100' },
    days: { type: 'string', default: '1000' },
    'container-days': { type: 'string', default: '10000' },
    only: { type: 'string' },
    recordings: { type: 'string' },
    verbose: { type: 'boolean' },
  },
});
const PARTS = { traces: printTraces, simulated: printSimulated, programs: printPrograms };
if (!positionals.every((part) => part in PARTS))
  throw new Error('The parts are "traces", "simulated" and "programs".');
for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[part](values);
