import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';
import { InputError } from '../input/error.ts';
import { GATEWAY, GATEWAY_HOST, type Listener } from '../model/arena.ts';
import type { Observer } from '../model/events.ts';

export interface Target {
  host: string;
  port: number;
}

/** The addresses that may be tried, or what `--allow-host` would have to name. */
export type Access = { addresses: string[] } | { needs: string };

type Resolve = (name: string) => Promise<string[]>;

const resolveName: Resolve = async (name) => (await lookup(name, { all: true })).map(({ address }) => address);

/** The hosts that the user lets a battle reach. */
export class Hosts {
  private readonly rules: { host: string; port?: number }[];

  constructor(readonly allowed: string[]) {
    this.rules = allowed.map(parseRule);
  }

  /** A name that is not allowed is not even looked up: the lookup itself could carry data out. */
  async decide({ host, port }: Target, resolve = resolveName): Promise<Access> {
    if (!this.allows(host, port))
      return {
        needs: isIP(host) || host === 'localhost' ? withPort(host.replace('localhost', '127.0.0.1'), port) : host,
      };
    if (isIP(host)) return { addresses: [host] };
    const found = (await resolve(host)).map(canonical);
    const addresses = found.filter((address) => isPublic(address) || this.allows(address, port));
    return addresses.length > 0
      ? { addresses }
      : { needs: withPort(found.find((address) => isIP(address) === 4) ?? found[0] ?? host, port) };
  }

  /** Sends the usual clients to the gateway's proxy. An arena's own loopback stays its own, unless the user named the host's. */
  get environment(): Record<string, string> {
    const local = ['localhost', '127.0.0.1', '::1'].filter((host) => !this.rules.some((rule) => rule.host === host));
    const values = { http_proxy: GATEWAY, https_proxy: GATEWAY, no_proxy: [GATEWAY_HOST, ...local].join(',') };
    return Object.fromEntries(
      Object.entries(values).flatMap(([name, value]) => [name, name.toUpperCase()].map((key) => [key, value])),
    );
  }

  /** A gateway with only the proxy, for what has no model. */
  async serve(listener: Listener, observe: Observer): Promise<{ close(): void }> {
    return (await import('./gateway.ts')).serveGateway(listener, { hosts: this, observe });
  }

  private allows(host: string, port: number): boolean {
    const matches = (pattern: string) =>
      pattern === host || (pattern.startsWith('*.') && !isIP(host) && host.endsWith(pattern.slice(1)));
    return this.rules.some((rule) => matches(rule.host) && (rule.port ?? port) === port);
  }
}

/** Every way to write a host becomes one: `0x7f.1` and `[::ffff:7f00:1]` are both 127.0.0.1. */
export function targetOf(url: URL, defaultPort: number): Target {
  return { host: canonical(url.hostname.replace(/^\[|\]$|\.$/g, '')), port: Number(url.port || defaultPort) };
}

function canonical(host: string): string {
  return isIP(host) ? ipaddr.process(host).toString() : host;
}

function isPublic(address: string): boolean {
  const own = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return ipaddr.parse(address).range() === 'unicast' && !own.some((entry) => canonical(entry.address) === address);
}

function withPort(host: string, port: number): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

function parseRule(text: string): { host: string; port?: number } {
  const authority = text
    .trim()
    .replace(/^\w+:\/\//, '')
    .replace(/\/.*/, '');
  const url = `http://${isIP(authority) === 6 ? `[${authority}]` : authority}`;
  if (!URL.canParse(url) || !/^(\*\.)?[^*@,\s]+$/.test(authority)) {
    throw new InputError(`--allow-host ${text}: write one host, as example.com, *.example.com or 127.0.0.1:8080.`);
  }
  const port = isIP(authority) ? undefined : /:(\d+)$/.exec(authority)?.[1];
  return { host: targetOf(new URL(url), 0).host, port: port ? Number(port) : undefined };
}
