import { isIPv6 } from 'node:net';

export function hostAndPort(host: string, port: number | string): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export function isLoopback(host = ''): boolean {
  return /^(localhost|127(\.\d+){3}|::1)$/.test(host);
}
