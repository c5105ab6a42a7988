import { randomUUID } from 'node:crypto';
import { CoppiceError } from '../../core/errors';
import type { Verdict } from '../../core/permissions';
import type { Answer, CheckedCall } from '../../core/pipeline';
import { untilAborted } from '../../core/timing';
import type { CommandParams } from '../contract';
import type { Approval } from '../contract/approvals';
import type { Workspace } from '../workspace';
import type { Journal } from './journal';
import { summarise } from './rows';

type Reply = Omit<CommandParams<'approval/answer'>, 'sessionId'>;

interface Pending {
  approval: Approval;
  remember: (scope: 'call' | 'target') => void;
  settle: (answer: Answer) => void;
}

/** The calls that wait for a person, and what that person has allowed for good. */
export class Approvals {
  readonly #pending = new Map<string, Pending>();
  readonly #grants = new Set<string>();
  readonly #domains = new Set<string>();

  constructor(
    private readonly journal: Journal,
    private readonly onChange: () => void,
    readonly workspace: Workspace,
  ) {}

  get waiting(): Approval[] {
    return [...this.#pending.values()].map(({ approval }) => approval);
  }

  isGranted(call: CheckedCall): boolean {
    if (this.#grants.size === 0) return false;
    return this.#grants.has(grantKey(call, 'call')) || this.#grants.has(grantKey(call, 'target'));
  }

  async ask(call: CheckedCall, verdict: Verdict): Promise<Answer> {
    const { tool, args, context } = call;
    const preview = await untilAborted(
      Promise.resolve(tool.preview?.(args, context)),
      context.signal,
    );
    const question = {
      callId: context.callId,
      tool: tool.name,
      kind: tool.kind ?? 'other',
      args,
      summary: summarise(tool, args),
      reason: verdict.reason,
      preview: preview ?? null,
    };
    return this.#wait(question, (scope) => this.#grants.add(grantKey(call, scope)), context.signal);
  }

  /** Whether a sandboxed command may reach a domain that the settings do not list. */
  async askAboutDomain(
    domain: string,
    { callId, signal }: { callId: string; signal: AbortSignal },
  ): Promise<boolean> {
    if (this.#domains.has(domain)) return true;
    const question = {
      callId,
      tool: 'network',
      kind: 'other' as const,
      args: { domain },
      summary: domain,
      reason: `The command wants to reach ${domain}, which is not an allowed domain.`,
      preview: { type: 'text' as const, text: domain },
    };
    const answer = this.#wait(question, () => this.#domains.add(domain), signal);
    return answer.then(({ allowed }) => allowed).catch(() => false);
  }

  async #wait(question: Omit<Approval, 'id'>, remember: Pending['remember'], signal: AbortSignal) {
    // The wait may be long, and the reply that led to it should not be lost meanwhile.
    await this.journal.log.flush();
    signal.throwIfAborted();
    const approval = { id: randomUUID(), ...question };
    const answered = new Promise<Answer>((settle) => {
      this.#pending.set(approval.id, { approval, remember, settle });
    });
    this.onChange();
    try {
      return await untilAborted(answered, signal);
    } finally {
      if (this.#pending.delete(approval.id)) this.onChange();
    }
  }

  /** The first answer wins. */
  answer({ approvalId, decision, scope = 'call', feedback }: Reply, author: string): void {
    const pending = this.#pending.get(approvalId);
    if (!pending) throw new CoppiceError('not_found', 'That call no longer waits for an answer.');
    this.#pending.delete(approvalId);
    const { remember, approval, settle } = pending;
    if (decision === 'unattended') {
      const advice = 'Do without it, or say what the user should run or allow.';
      const message = `Refused: it needs approval, and nobody is here to ask. ${approval.reason}`;
      settle({ allowed: false, message: `${message} ${advice}` });
    } else {
      this.journal.append({ type: 'approval', callId: approval.callId, decision, author });
      if (decision === 'always') remember(scope);
      const why = feedback?.trim() ? `They said: ${feedback}` : 'Do not try it another way.';
      const denial = { allowed: false, message: `The user denied this call. ${why}` } as const;
      settle(decision === 'deny' ? denial : { allowed: true });
    }
    this.onChange();
  }
}

function grantKey({ tool, args, context }: CheckedCall, scope: 'call' | 'target'): string {
  const inKeyOrder = Object.entries(args).sort(([a], [b]) => (a < b ? -1 : 1));
  if (scope === 'call') return JSON.stringify([tool.name, 'call', inKeyOrder]);
  const paths = tool.paths?.(args).map((path) => context.files.resolve(path));
  const butTimeout = inKeyOrder.filter(([name]) => name !== 'timeout');
  return JSON.stringify([tool.name, 'target', paths?.length ? paths : butTimeout]);
}
