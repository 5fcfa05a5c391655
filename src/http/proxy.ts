import type { Agent } from 'node:http';
import type { AgentOptions } from 'node:https';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { UserError } from '../model/errors.js';
import { isLoopback } from './address.js';

/** A proxy through which every connection is tunnelled. */
export interface Proxy {
  agent(secure: boolean, options: AgentOptions): Agent;
}

const unbracketed = (host: string): string => host.replace(/^\[|\]$/g, '');

function isWithin(address: string, network: string, bits?: string): boolean {
  if (isIP(address) === 0 || isIP(address) !== isIP(network)) return false;
  const [family, longest] = isIPv6(address) ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  if (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= longest)) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits ?? longest), family);
  return list.check(address, family);
}

/** Reads an entry of NO_PROXY as Go does. The packages for this know no address ranges, which clusters rely on. */
function exempts(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [network = '', bits] = entry.split('/');
  if (isIP(network)) return isWithin(host, network, bits);
  const [, name = entry, ownPort = port] = /^(.*):(\d+)$/.exec(entry) ?? [];
  if (name === '' || ownPort !== port) return false;
  if (isIP(host)) return isWithin(host, unbracketed(name));
  const domain = name.replace(/^\*\./, '.');
  return host === domain || host.endsWith(domain.startsWith('.') ? domain : `.${domain}`);
}

/** The proxy that kubectl would take from the environment for an https:// address. */
export function environmentProxy(url: string, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string | undefined => [env[name], env[name.toLowerCase()]].find(Boolean);
  const { protocol, hostname, port } = new URL(url);
  const host = unbracketed(hostname);
  if (protocol !== 'https:' || isLoopback(host)) return undefined;
  const entries = (variable('NO_PROXY') ?? '').toLowerCase().split(',');
  return entries.some((entry) => exempts(entry.trim(), host, port || '443'))
    ? undefined
    : variable('HTTPS_PROXY');
}

/** The way to `url`: a kubeconfig's `proxy-url` if there is one, else the environment's. */
export async function findProxy(
  url: string,
  env: NodeJS.ProcessEnv,
  proxyUrl?: string,
): Promise<Proxy | undefined> {
  const text = proxyUrl ?? environmentProxy(url, env);
  if (text === undefined) return undefined;
  const address = URL.parse(text.includes('://') ? text : `http://${text}`);
  const setting = proxyUrl === undefined ? 'HTTPS_PROXY' : 'proxy-url';
  // The value is not quoted, as it may hold a password.
  if (!address?.hostname || !/^(https?|socks5h?):$/.test(address.protocol))
    throw new UserError(`${setting} must be an http://, https:// or socks5:// address.`);
  // Only now, so that those without a proxy never load these packages.
  const { Tunnels } = await import('./tunnels.js');
  return { agent: (secure, options) => new Tunnels(address, setting, secure, options) };
}
