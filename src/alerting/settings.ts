import {
  type AlertingSettings,
  type Job,
  type JobSelector,
  type ScrapedJob,
  scrapedJobs,
} from '../model/alerting-settings.js';
import type { Each, Query } from '../model/guide.js';
import { labelName } from '../model/owner.js';
import type { Settings } from '../model/settings.js';
import { type Exemption, exemptionsOf } from './ignores.js';
import type { OwnerSettings } from './owners.js';

/** What rules and dashboards are written from. The Helm chart's data has blanks in place of all of it. */
export interface RuleSettings extends AlertingSettings, OwnerSettings {
  eachJob: Each<ScrapedJob>;
  eachJobSelector: Each<JobSelector>;
  eachIgnore: (cause: string) => Each<Exemption>;
  /** The status page, with no final slash. */
  page: string;
}

/** The exporter, as reached by `kubectl port-forward`. */
const FORWARDED_PAGE = 'http://localhost:9847';

function each<Item>(items: Item[]): Each<Item> {
  return (write) => items.map((item) => write(item)).join('');
}

/** Jobs that are selected by their `job` label alone share one selector. templates/_lists.tpl does the same. */
function joinSelectors(jobs: JobSelector[]): JobSelector[] {
  const nameIn = ({ matchers }: JobSelector): string | undefined => /^job="([-\w/]+)"$/.exec(matchers)?.[1];
  const names = jobs.flatMap((job) => nameIn(job) ?? []);
  const others = jobs.filter((job) => nameIn(job) === undefined);
  return names.length > 0 ? [...others, { matchers: `job=~"${names.join('|')}"` }] : others;
}

export function ruleSettings({
  alerting,
  ownerLabels,
  causes,
}: Pick<Settings, 'alerting' | 'ownerLabels' | 'causes'>): RuleSettings {
  return {
    ...alerting,
    eachJob: each(scrapedJobs(alerting)),
    eachJobSelector: each(joinSelectors(scrapedJobs(alerting))),
    eachOwner: each(
      ownerLabels.map((key, index) => ({ label: labelName(key), comma: index > 0 ? ', ' : '' })),
    ),
    ifOwners: (text) => (ownerLabels.length > 0 ? text : ''),
    eachIgnore: (cause) => each(exemptionsOf(causes[cause]?.ignore ?? [], alerting.clusterLabel)),
    page: (alerting.url ?? FORWARDED_PAGE).replace(/\/+$/, ''),
  };
}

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
