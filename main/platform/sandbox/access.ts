// What one command may reach beyond the sandbox, and the asking for more.
import { isIP } from 'node:net';
import type { Settings } from '../config/schema';
import type { Evidence } from './blocked';
import type { Credential } from './credentials';
import type { Pass } from './proxy';
import { REGISTRIES } from './registries';

/** What a command wants opened. `name` is in the form that the setting for its kind takes. */
export type Wish =
  | { kind: 'domain'; name: string }
  | { kind: 'port'; name: number }
  | { kind: 'credential'; name: string; sources: string[] };

/** More is a scan or a flood, and nobody could answer it. */
const MOST_QUESTIONS = 20;
/** Most visits to these need no sign-in, so the question about the host does not include one. */
const PUBLIC_HOSTS =
  /(?:^|\.)(?:(?<!pkg\.)github\.com|gitlab\.com|bitbucket\.org|huggingface\.co|pypi\.org)$/;
const LOCAL = /^(?:(?:localhost|127\.0\.0\.1|\[::1\])?:)?(\d+)$/;

export class Access implements Pass {
  readonly domains: string[];
  readonly localPorts: number[];
  readonly #lent = new Set<string>();
  readonly #answers = new Map<string, Promise<boolean>>();

  private constructor(
    settings: Settings['sandbox'],
    private readonly credentials: Credential[],
    private readonly matches: (host: string, port: number, pattern: string) => boolean,
    private readonly ask: (wish: Wish) => Promise<boolean>,
    private readonly evidence: Evidence,
  ) {
    this.domains = [...REGISTRIES, ...(settings?.allowedDomains ?? [])];
    for (const host of settings?.credentials ?? []) this.#lend(host.toLowerCase());
    this.localPorts = [...(settings?.localPorts ?? [])];
  }

  static async of(
    settings: Settings['sandbox'],
    credentials: Credential[],
    ask: (wish: Wish) => Promise<boolean>,
    evidence: Evidence,
  ): Promise<Access> {
    const { matchesDomainPatternWithPort } =
      await import('@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js');
    return new Access(settings, credentials, matchesDomainPatternWithPort, ask, evidence);
  }

  /**
   * Whether commands get a placeholder for that host's credential. A host that is reached unasked
   * gets none until it is lent, so that tools go there without signing in.
   */
  readonly isOffered = (host: string): boolean => {
    const isAllowed = this.domains.some((each) =>
      this.matches(host, 443, each.replace(/:\d+$/, '')),
    );
    return this.#lent.has(host) || !(isAllowed || PUBLIC_HOSTS.test(host));
  };

  lentFor(host: string): Credential[] {
    return this.#lent.has(host) ? this.#credentialsFor(host) : [];
  }

  /** Asks once about each host, however many connections the command opens. */
  async mayReach(given: string, port: number): Promise<boolean> {
    const host = given.toLowerCase().replace(/\.$/, '');
    if (this.domains.some((each) => this.matches(host, port, each))) return true;
    const name = isIP(host) === 6 ? `[${host}]` : host;
    const domain = port === 80 || port === 443 ? name : `${name}:${port}`;
    const signingIn =
      this.isOffered(host) && this.#portsOf(host).includes(port) && this.#signingIn(host);
    return this.#grant(signingIn || { kind: 'domain', name: domain });
  }

  add({ kind, name }: Wish): void {
    if (kind === 'credential') this.#lend(name);
    // Only root could listen on a lower one inside.
    if (kind === 'port' && name >= 1024) this.localPorts.push(name);
  }

  /** Opens what the call has named, before it starts. Throws if that is refused. */
  async open(reach: string): Promise<void> {
    const address = reach
      .trim()
      .toLowerCase()
      .replace(/^[a-z+]+:\/\/(?:[^/]*@)?|\/(?!\/).*/g, '');
    const port = Number(LOCAL.exec(address)?.[1] ?? Number.NaN);
    const [, host, hostsPort = '443'] =
      /^([\w-]+(?:\.[\w-]+)*)(?::(\d{1,5}))?$/.exec(address) ?? [];
    const signingIn = host !== undefined && !this.#lent.has(host) && this.#signingIn(host);
    let isOpen;
    if (port >= 1024 && port <= 65_535)
      isOpen = this.localPorts.includes(port) || (await this.#grant({ kind: 'port', name: port }));
    else if (!host || (host === 'localhost' && !signingIn) || !Number.isNaN(port))
      throw new Error(
        'Not run: "reach" takes localhost:PORT, with a port from 1024 up, or the name of a host.',
      );
    else
      isOpen = await (signingIn ? this.#grant(signingIn) : this.mayReach(host, Number(hostsPort)));
    if (!isOpen)
      throw new Error(
        `Not run: the user has not opened ${address} to the sandbox. Do without it, or say what they should allow.`,
      );
  }

  #lend(host: string): void {
    this.#lent.add(host);
    this.domains.push(...this.#portsOf(host).map((port) => `${host}:${port}`));
  }

  #portsOf(host: string): number[] {
    return [...new Set(this.#credentialsFor(host).flatMap(({ ports }) => ports))];
  }

  #credentialsFor(host: string): Credential[] {
    return this.credentials.filter((each) => each.host === host);
  }

  #signingIn(host: string): Wish | undefined {
    const sources = [...new Set(this.#credentialsFor(host).map(({ source }) => source))];
    return sources.length > 0 ? { kind: 'credential', name: host, sources } : undefined;
  }

  #grant(wish: Wish): Promise<boolean> {
    const key = `${wish.kind} ${wish.name}`;
    const answer =
      this.#answers.get(key) ?? (this.#answers.size < MOST_QUESTIONS && this.#askOnce(wish));
    if (!answer) return Promise.resolve(false);
    this.#answers.set(key, answer);
    return answer;
  }

  async #askOnce(wish: Wish): Promise<boolean> {
    // It counts as refused until it is allowed, since the command may end before the answer.
    this.evidence.refusedHosts.add(String(wish.name));
    if (!(await this.ask(wish).catch(() => false))) return false;
    this.evidence.refusedHosts.delete(String(wish.name));
    this.add(wish);
    return true;
  }
}
