// Which hosts, other than the workspace's own servers, its page may connect to.
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction, type Socket } from 'node:net';
import { matchesDomainPatternWithPort } from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js';
import * as parents from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import { Emitter } from '../../core/emitter';
import type { Verdict } from '../../core/permissions';
import { CoppiceError, msg, PhrasedError, type Words } from '../../core/text/phrase';
import { PRIVATE_NAME, PRIVATE_RANGES } from '../../core/text/private-addresses';
import { policyFor } from '../../engine/permissions/policy';
import { addToProject } from '../../engine/permissions/saved-rules';
import type { Session } from '../../engine/session/session';
import { proxiesIn } from '../../platform/network/network';
import { decide } from '../../platform/permissions/decide';
import { namesTool } from '../../platform/permissions/rules';
import { bare, hostOf, isLocal, type Endpoint } from './addresses';

/** The tool whose rules say which hosts are reached. */
export const RULING_TOOL = 'web_fetch';
const MOST_BLOCKED = 50;

const guard = createResolvedAddressGuard({ deniedResolvedAddresses: PRIVATE_RANGES });
// The guard judges only the addresses of names.
const isPrivateAddress = (address: string) => !guard.permits('name.invalid', address, 0);

export class Reach {
  readonly changed = new Emitter();
  readonly #blocked = new Set<string>();
  /** For each host that has been allowed, whether it may be a private one. */
  readonly #granted = new Map<string, boolean>();
  /** The names that look public and have led to a private address. */
  readonly #foundPrivate = new Set<string>();

  /** `driver` is the session that last used the page. Its mode and its rules count. */
  constructor(private readonly driver: () => Session) {}

  get blocked(): string[] {
    return [...this.#blocked];
  }

  isPrivate(to: Endpoint): boolean {
    if (this.#foundPrivate.has(hostOf(to))) return true;
    return isIP(bare(to)) ? isPrivateAddress(bare(to)) : PRIVATE_NAME.test(to.hostname);
  }

  async judge(to: Endpoint): Promise<{ decision: Verdict['decision']; reason?: Words }> {
    const { workspace, handle } = this.driver();
    const host = hostOf(to);
    const policy = await policyFor(workspace, handle);
    const call = { tool: 'browser', kind: 'other', permissionsAs: RULING_TOOL } as const;
    const verdict = decide({ ...call, summary: host, targets: [] }, policy);
    if (verdict.decision === 'deny') return verdict;
    if (this.#granted.has(host)) return { decision: 'allow' };
    if (verdict.decision === 'ask' && verdict.source === 'rule') return verdict;
    if (this.#foundPrivate.has(host)) return { decision: 'ask' };
    if (policy.mode !== 'plan' && this.#isOpenToCommands(to)) return { decision: 'allow' };
    const isNamed = policy.rules.some(
      (rule) => rule.list === 'allow' && namesTool(rule, RULING_TOOL) && rule.pattern === host,
    );
    return this.isPrivate(to) && !isNamed ? { decision: 'ask' } : verdict;
  }

  grant(host: string, mayBePrivate: boolean): void {
    this.#granted.set(host, mayBePrivate);
    if (this.#blocked.delete(host)) this.changed.emit();
  }

  async allowBlocked(host: string, always: boolean): Promise<void> {
    if (!this.#blocked.has(host)) return;
    if (always) await addToProject(this.driver().workspace, 'rules', [`${RULING_TOOL}(${host})`]);
    this.grant(host, this.#foundPrivate.has(host));
  }

  /** For a new page, which may want other hosts. */
  forgetBlocked(): void {
    this.#blocked.clear();
    this.changed.emit();
  }

  /** Throws the reason if the host is not allowed. */
  async connect(to: Endpoint): Promise<Socket> {
    const { decision, reason = '' } = await this.judge(to);
    if (decision === 'deny') throw new CoppiceError('forbidden', reason);
    const host = hostOf(to);
    if (decision === 'ask') throw this.#block(host, msg`${host} has not been allowed.`);
    if (isLocal(to))
      return parents.dialDirect(
        /localhost$/.test(to.hostname) ? 'localhost' : bare(to),
        to.port,
        undefined,
      );

    const parent = this.#usersProxy(to);
    const found = await lookup(bare(to), { all: true }).catch((error: unknown) => {
      // The user's proxy may know a name that this machine does not.
      if (parent) return [];
      throw new PhrasedError(msg`${host} was not found.`, { cause: error });
    });
    const mayBePrivate = this.isPrivate(to) || this.#granted.get(host);
    if (!mayBePrivate && found.some(({ address }) => isPrivateAddress(address))) {
      this.#granted.delete(host);
      this.#foundPrivate.add(host);
      throw this.#block(host, msg`${host} leads to a private address, which has not been allowed.`);
    }
    if (parent) return parents.connectViaParentProxy(parent, bare(to), to.port);
    // The answer that was judged is the one that is connected to.
    const judged: LookupFunction = (_name, { all }, done) =>
      all ? done(null, found) : done(null, found[0]?.address ?? '', found[0]?.family);
    return parents.dialDirect(bare(to), to.port, judged);
  }

  #block(host: string, reason: Words): Error {
    if (this.#blocked.size < MOST_BLOCKED) this.#blocked.add(host);
    this.changed.emit();
    return new CoppiceError('forbidden', reason);
  }

  #isOpenToCommands(to: Endpoint): boolean {
    const { sandbox } = this.driver().workspace.configuration.settings;
    if (isLocal(to) && sandbox?.localPorts?.includes(to.port)) return true;
    const matches = (domain: string) => matchesDomainPatternWithPort(bare(to), to.port, domain);
    return sandbox?.allowedDomains?.some(matches) ?? false;
  }

  #usersProxy(to: Endpoint): URL | undefined {
    const { variables } = this.driver().workspace.configuration;
    const parent = parents.resolveParentProxy(proxiesIn(variables));
    if (!parent || parents.shouldBypassParentProxy(parent, bare(to))) return undefined;
    return parents.selectParentProxyUrl(parent, { isHttps: to.port !== 80 });
  }
}
