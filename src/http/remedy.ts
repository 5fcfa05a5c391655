import type { Component } from '../model/target.js';
import type { RequestFailure } from './failure.js';

/** Who was asked, and for what. */
export interface RequestTo {
  server: Component | 'API server' | 'server';
  url: string;
  /** Through the API server's node proxy, whose rights and certificate then apply. */
  proxied?: boolean;
}

const SKIP_VERIFY = '--insecure-skip-verify (kubeletTLS.mode=insecure in the chart)';
const UNTRUSTED = /CERT(_IN_CHAIN|_LOCALLY)?$|SIGNATURE/;
const THROW_AWAY_CERTIFICATE =
  'Unless it has --tls-cert-file, it makes a certificate that no CA file can verify. Accept that with --insecure-controller-manager ' +
  '(config.auth.insecureControllerManager=true in the chart); kubelets are still verified.';
const AUTOPILOT =
  'GKE Autopilot refuses nodes/proxy whatever RBAC grants. Read your Prometheus with check --prometheus, or try --access direct from inside the cluster.';

function neededRight({ server, url, proxied }: RequestTo): string {
  const { pathname } = new URL(url);
  if (server === 'API server') return `"list" and "watch" on ${pathname.split('/').at(-1) ?? ''}`;
  if (proxied) return '"get" on nodes/proxy';
  if (server !== 'kubelet') return '"get" on the non-resource URL /metrics';
  return `"get" on nodes/${pathname.includes('/stats/') ? 'stats' : 'metrics'}`;
}

function tlsRemedy(code: string, { server, proxied }: RequestTo): string {
  if (server === 'API server' || proxied) return "Check the kubeconfig's server and certificate-authority.";
  if (code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID') return 'Renew it, and check both clocks.';
  if (server === 'controller-manager' && (code === 'ERR_TLS_CERT_ALTNAME_INVALID' || UNTRUSTED.test(code)))
    return THROW_AWAY_CERTIFICATE;
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return `Use a name that it lists (cluster.addressTypes chooses among a node's addresses), or ${SKIP_VERIFY}.`;
  }
  if (!UNTRUSTED.test(code)) {
    return 'Check that the port serves HTTPS, and --cert-file and --key-file if it asks for a client certificate.';
  }
  const trust = `name its CA with --ca-file, or skip the check with ${SKIP_VERIFY}.`;
  return server === 'kubelet'
    ? `Kubelets sign their own certificates by default: set serverTLSBootstrap: true and approve their requests, ${trust}`
    : `Either ${trust}`;
}

function statusRemedy(status: number, { proxied }: RequestTo): string {
  if (status === 400 && proxied)
    return "The API server may refuse to proxy to this node's address. Try --access direct.";
  if (status === 429) return 'It is limiting requests; kubeleak asks again later.';
  if (status >= 500) return 'Its log says why.';
  return 'Check the address: its scheme, port and path.';
}

function remedy({ failure, facts }: RequestFailure, request: RequestTo): string {
  if (facts.proxySetting === 'HTTPS_PROXY') return 'Check HTTPS_PROXY, or add this host to NO_PROXY.';
  if (facts.proxySetting) return "Check the kubeconfig's proxy-url.";
  switch (failure) {
    case 'tls':
      return tlsRemedy(facts.code ?? '', request);
    case 'forbidden':
      if (/GKE Warden|Autopilot/i.test(facts.said ?? '') && request.proxied) return AUTOPILOT;
      return `Grant ${neededRight(request)} to kubeleak's user or service account.`;
    case 'unauthorized':
      if (facts.status === undefined) return '';
      if (request.server === 'API server' || request.proxied)
        return 'Log in again, or renew the credentials.';
      return request.url.startsWith('http:')
        ? 'Use https, or give --token-file with --allow-token-over-http.'
        : 'Give a valid --token-file, or --cert-file and --key-file. A kubelet takes tokens only with authentication.webhook.enabled.';
    case 'connection':
      return `Check that the ${request.server} runs and that no firewall or NetworkPolicy blocks its port.`;
    case 'timeout':
      return request.server === 'kubelet'
        ? 'If its other paths answer, check the container runtime on that node.'
        : `Check the load on the ${request.server}, or raise --timeout.`;
    case 'http-error':
      return statusRemedy(facts.status ?? 0, request);
    case 'bad-response':
      return `Check that the address leads to the ${request.server} and that no proxy changes the answer.`;
    case 'too-large':
      return 'What was read before the limit counts as a lower bound.';
  }
}

/** What was asked, what happened and what to do. The query is left out, as it may hold a secret. */
export function explain(failure: RequestFailure, request: RequestTo): string {
  const { origin, pathname } = new URL(request.url);
  return `GET ${origin}${pathname}: ${failure.message} ${remedy(failure, request)}`.trim();
}
