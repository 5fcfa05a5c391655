import type { AlertingSettings, Job } from '../model/alerting-settings.js';
import type { Query } from '../model/guide.js';

/** `narrow` gives more matchers for a job. The user's come last, where the Helm chart can cut them off. */
export function createQuery(settings: AlertingSettings, narrow: (job: Job) => string[] = () => []): Query {
  return {
    cluster: settings.clusterLabel,
    select(job, metric, matchers) {
      const all = [matchers, ...narrow(job), settings.selectors[job]].filter(Boolean).join(', ');
      return all ? `${metric}{${all}}` : metric;
    },
  };
}
