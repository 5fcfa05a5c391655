import type { Job, JobSelector } from '../model/alerting-settings.js';
import type { Query } from '../model/guide.js';
import type { RuleSettings } from './settings.js';

/** `narrow` gives more matchers for a job. The user's come last, where the Helm chart can cut them off. */
export function createQuery(
  settings: RuleSettings,
  narrow: (job: Job | JobSelector) => string[] = () => [],
): Query {
  return {
    cluster: settings.clusterLabel,
    jobs: settings.eachJob,
    allJobs: settings.eachJobSelector,
    select(job, metric, matchers) {
      const chosen = typeof job === 'string' ? settings.selectors[job] : job.matchers;
      const all = [matchers, ...narrow(job), chosen].filter(Boolean).join(', ');
      return all ? `${metric}{${all}}` : metric;
    },
  };
}
