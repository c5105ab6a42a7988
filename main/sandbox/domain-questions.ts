import { isIP } from 'node:net';
import type { Evidence } from './blocked';
import type { ConnectionJudge } from './helper';

/** More is a scan or a flood, and nobody could answer it. */
const MOST_QUESTIONS = 20;

/** Asks once about each host that a command wants, however many connections it opens. */
export function judgeByAsking(
  ask: (domain: string) => Promise<boolean>,
  evidence: Evidence,
): ConnectionJudge {
  const answers = new Map<string, Promise<boolean>>();
  return async (host, port) => {
    const domain = domainOf(host, port);
    if (!answers.has(domain)) {
      if (answers.size >= MOST_QUESTIONS) return false;
      // It counts as refused until it is allowed, since the command may end before the answer.
      evidence.refusedHosts.add(domain);
      answers.set(domain, ask(domain));
    }
    const allowed = (await answers.get(domain)) === true;
    if (allowed) evidence.refusedHosts.delete(domain);
    return allowed;
  };
}

/** In the form that `sandbox.allowedDomains` takes. A port other than the web's is part of it. */
function domainOf(host: string, port: number | undefined): string {
  const name = isIP(host) === 6 ? `[${host}]` : host.toLowerCase().replace(/\.$/, '');
  return port === undefined || port === 80 || port === 443 ? name : `${name}:${port}`;
}
