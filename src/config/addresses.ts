import { networkInterfaces } from 'node:os';
import { UserError } from '../model/errors.js';
import type { NamedTarget, StaticTarget } from '../model/settings.js';
import { PATHS } from '../model/target.js';

/** `::` takes IPv4 too and is all that works in an IPv6 cluster, but it fails where IPv6 is switched off. */
function allInterfaces(): string {
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.some((own) => own?.family === 'IPv6' && !own.internal && own.scopeid === 0)
    ? '::'
    : '0.0.0.0';
}

/** Reads `HOST:PORT`, `[IPv6]:PORT` or `:PORT`. `name` is the flag or key, for the error. */
export function parseListen(text: string, name = '--listen'): { host: string; port: number } {
  const match = /^(?:\[([\da-fA-F:.]+)\]|([\w.-]*)):(\d{1,5})$/.exec(text);
  const port = Number(match?.[3]);
  if (!match || port > 65_535) {
    throw new UserError(`${name} must be HOST:PORT, such as 127.0.0.1:9847, or :9847 for all interfaces.`);
  }
  return { host: match[1] ?? (match[2] || allInterfaces()), port };
}

/** A server's address without a final slash. The error never repeats it, since it may hold a password. */
function parseBaseUrl(text: string, name: string, example: string): string {
  const url = URL.parse(text);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new UserError(`${name} needs an address that starts with https:// or http://, such as ${example}.`);
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new UserError(
      `${name} must not hold a user, a password, a query or a fragment. Give credentials in a file.`,
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export function prometheusUrl(text: string, name: string): string {
  return parseBaseUrl(text, name, 'http://localhost:9090');
}

export function staticTarget(target: { name?: string; url: string }, name: string): StaticTarget {
  // People paste the address that they gave to curl; the paths are ours to append.
  const url = parseBaseUrl(target.url, name, 'https://10.0.0.7:10250').replace(
    /(?<!\/)\/(metrics(\/cadvisor|\/probes)?|stats\/summary)$/,
    '',
  );
  return { name: target.name ?? new URL(url).host, url };
}

/** Unlike a kubelet's, this address is the page's own, and keeps its query: Vault and Consul need one. */
export function namedTarget(target: { name?: string; url: string }, name: string): NamedTarget {
  parseBaseUrl(target.url.replace(/\?.*/s, ''), name, 'http://10.0.0.7:8080/metrics');
  const { origin, host, pathname, search } = new URL(target.url);
  return { name: target.name ?? host, url: origin + (pathname === '/' ? PATHS.metrics : pathname) + search };
}

/** Reads `[NAME=]URL`. */
export function splitTarget(text: string): { name?: string; url: string } {
  const match = /^([^=/]+)=(.*)$/s.exec(text);
  return { name: match?.[1], url: match?.[2] ?? text };
}
