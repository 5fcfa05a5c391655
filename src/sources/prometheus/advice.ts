import { RequestFailure } from '../../http/failure.js';
import { explain } from '../../http/remedy.js';

/** How Prometheus, VictoriaMetrics, Thanos and Mimir word a limit. Their statuses alone do not tell one from a bad query. */
const PAST_A_LIMIT =
  /too many|too large|exceed|more than|not enough memory|timed? ?out|deadline|-search\.max/i;
const UNSIGNED = /Missing Authentication Token|Authorization header requires/i;

const BAD_QUERY = 'Check --selector, and the selectors and jobs in the config.';
const BY_STATUS: Partial<Record<number, string>> = {
  400: BAD_QUERY,
  401: 'Give a valid --token-file or --header. Over http://, a token also needs --allow-token-over-http.',
  403: 'These credentials may not run queries. A multi-tenant server may need a --header such as X-Scope-OrgID.',
  404: "Give the address that comes before /api/v1/query, with the server's path prefix if it has one.",
  422: BAD_QUERY,
  503: 'It may be starting. Try again when it is ready.',
};

/** Whether a smaller query might succeed. */
export function isTooHeavy(error: unknown): boolean {
  if (!(error instanceof RequestFailure)) return false;
  const { status = 0, said } = error.facts;
  if (['timeout', 'too-large'].includes(error.failure) || status === 413 || status === 504) return true;
  if (said === undefined) return status === 422 || status === 503;
  return [400, 422, 500, 503].includes(status) && PAST_A_LIMIT.test(said);
}

/** Whether the server would not run the query at any size. */
export function isRejected(error: unknown): boolean {
  return (
    error instanceof RequestFailure && [400, 422, 501].includes(error.facts.status ?? 0) && !isTooHeavy(error)
  );
}

function remedy({ facts: { status = 0, said = '' } }: RequestFailure, { hostname }: URL): string | undefined {
  const amazon = /^aps-workspaces\.([\w-]+)\./.exec(hostname);
  if (status === 403 && (amazon !== null || UNSIGNED.test(said))) {
    const region = amazon?.[1] ?? 'REGION';
    return (
      `Amazon's service takes only signed requests. Run \`aws-sigv4-proxy --name aps --region ${region} --host aps-workspaces.${region}.amazonaws.com --port 127.0.0.1:8005\`, ` +
      'and give --prometheus http://127.0.0.1:8005/workspaces/WORKSPACE_ID.'
    );
  }
  if (status === 403 && said.includes('services/proxy'))
    return 'Ask for "get" on services/proxy in that namespace, or forward its port and give --prometheus its URL.';
  if (/no org id/i.test(said)) return "Name the tenant with --header 'X-Scope-OrgID: TENANT'.";
  return BY_STATUS[status];
}

/** What happened to a query, in the server's own words where it gave any, and what to do. */
export function advise(failure: RequestFailure, url: string): string {
  const { said } = failure.facts;
  const address = new URL(url);
  const reason = said === undefined ? '' : ` It said: ${said.replace(/\.?$/, '.')}`;
  const lead = `Prometheus at ${address.origin}: ${failure.message}${reason}`;
  if (isTooHeavy(failure)) return lead;
  const advice = remedy(failure, address);
  return advice ? `${lead} ${advice}` : explain(failure, { server: 'server', url }) + reason;
}
