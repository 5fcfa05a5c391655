import { isSecretHeader } from '../../http/client.js';
import { readSecret } from '../../http/credentials.js';
import { findProxy } from '../../http/proxy.js';
import { Prometheus, type Connection } from './api.js';
import { narrowed, onNodes, USUAL_SELECTORS, type Scope } from './scope.js';
import { scrapedJobs } from '../../model/alerting-settings.js';
import { UserError } from '../../model/errors.js';
import { DEFAULT_JOBS, DEFAULT_SELECTORS } from '../../model/scrape-jobs.js';
import type { Settings } from '../../model/settings.js';
import { MINUTE } from '../../model/units.js';

export const QUERY_TIMEOUT = 2 * MINUTE;
const MATCHER = String.raw`[a-zA-Z_]\w*\s*(=|!=|=~|!~)\s*("([^"\\\n]|\\.)*"|'([^'\\\n]|\\.)*')`;

function parseSelector(text = ''): string {
  const selector = text
    .trim()
    .replace(/^\{(.*)\}$/s, '$1')
    .trim();
  if (selector && !new RegExp(String.raw`^${MATCHER}(\s*,\s*${MATCHER})*$`).test(selector)) {
    throw new UserError(
      `--selector must be PromQL label matchers. Quote it for the shell, as in --selector 'cluster="prod"'.`,
    );
  }
  return selector;
}

/** The series that the config, `--node` and `--selector` choose. */
export function scopeOf({ alerting, cluster, ownerLabels }: Settings, selector?: string): Scope {
  const selectors = { ...USUAL_SELECTORS };
  for (const job of ['kubelet', 'cadvisor', 'controllerManager', 'kubeStateMetrics'] as const) {
    if (alerting.selectors[job] !== DEFAULT_SELECTORS[job]) selectors[job] = alerting.selectors[job];
  }
  const jobs = scrapedJobs(alerting).map((job) => ({
    ...job,
    optional: job.matchers === DEFAULT_JOBS[job.name],
  }));
  const scope = { selectors, jobs, clusterLabel: alerting.clusterLabel, ownerLabels };
  return onNodes(narrowed(scope, parseSelector(selector)), cluster.nodes);
}

async function headersOf(given: string[]): Promise<Connection['headers']> {
  const texts = await Promise.all(
    given.map(async (text) => (text.startsWith('@') ? readSecret('header file', text.slice(1)) : text)),
  );
  const lines = texts.flatMap((text = '', index) =>
    given[index]?.startsWith('@') ? text.split(/[\r\n]+/) : text,
  );
  return lines.map((line) => {
    const [, name, value] = /^([\w-]+):([ -~]*)$/.exec(line) ?? [];
    if (!name || !value)
      throw new UserError('--header must be "Name: value" in plain text, or @FILE with one such a line.');
    return [name, value.trim()];
  });
}

/** Sends nothing yet. Each of `headerLines` is as `--header` takes it. */
export async function openPrometheus(
  connection: Pick<Connection, 'url' | 'auth' | 'timeout' | 'credentials'>,
  headerLines: string[] = [],
): Promise<Prometheus> {
  const { url, auth } = connection;
  const headers = await headersOf(headerLines);
  const hasSecret = auth.tokenFile !== undefined || headers.some(([name]) => isSecretHeader(name));
  if (hasSecret && url.startsWith('http:') && !auth.allowTokenOverHttp) {
    throw new UserError(
      'Credentials are not sent over plain HTTP. Use https://, or add --allow-token-over-http.',
    );
  }
  return new Prometheus({ ...connection, headers, proxy: await findProxy(url, process.env) });
}
