// Connects the loop to a session.
import type { JsonObject } from '../../core/json';
import { runLoop, type RunEnd } from '../../core/loop';
import { madeUpId, type AssistantMessage, type Content } from '../../core/messages';
import { runCall, runCalls, type CheckedCall, type PipelineServices } from '../../core/pipeline';
import { wordsOf } from '../../core/text/phrase';
import type { ToolResult } from '../../core/tools';
import { factsOf, judgementOf, type CallFacts } from '../../engine/permissions/call-facts';
import { notePlan } from '../../engine/permissions/plan';
import { takingCalls } from '../../engine/session/aside-calls';
import { replaceIfAsked } from '../../engine/session/history-replacement';
import { attachMentions } from '../../engine/session/mentions';
import { usableTools } from '../../engine/session/offered-tools';
import type { Run } from '../../engine/session/run';
import { DEFAULTS } from '../../platform/config/schema';
import { NOTHING_TO_COMPACT } from './context/commands';
import type { Replies } from './replies';
import { toolContext } from './tool-context';

/** One run of the loop. */
export class Turn {
  constructor(
    private readonly run: Run,
    private readonly replies: Replies,
  ) {}

  work(): Promise<RunEnd> {
    const { run } = this;
    const { workspace, options } = run.session;
    return runLoop({
      hooks: workspace.registry.hooks,
      context: run.context,
      maxRequests:
        options.maxRequests ?? workspace.configuration.settings.maxTurns ?? DEFAULTS.maxTurns,
      hasPending: () => run.hasPending(),
      linger: () => run.linger(),
      deliverPending: async () => (await run.takeMessages((text) => this.#attach(text))).refusal,
      requestReply: () => this.#requestReply(),
      record: (message) => {
        if (message.stop !== 'aborted' || message.content.length > 0) run.record(message);
        notePlan(run.session.handle, message);
      },
      runCalls: (message) => runCalls(message, this.#pipelineServices()),
    });
  }

  /** A failure is shown, and ends no run. */
  async compactIfAsked(): Promise<RunEnd> {
    const { session, signal } = this.run.context;
    const focus = this.run.takeCompactionFocus();
    try {
      if (focus !== undefined && !(await this.replies.compact(focus)))
        session.notify(NOTHING_TO_COMPACT);
      return { cause: 'done' };
    } catch (error) {
      if (signal.aborted) return { cause: 'aborted' };
      session.notify(wordsOf(error), 'error');
      return { cause: 'error' };
    }
  }

  async #attach(text: string): Promise<Content[]> {
    const { session } = this.run;
    const read = usableTools(session.workspace, session).get('read');
    return read ? attachMentions(text, read, toolContext(this.run, this.replies.model, '')) : [];
  }

  async #requestReply(): Promise<AssistantMessage> {
    await replaceIfAsked(this.run.session.journal);
    await this.compactIfAsked();
    this.run.signal.throwIfAborted();
    const caller = (name: string, args: JsonObject) => this.#callAside(name, args);
    return takingCalls(this.run.session.handle, caller, () => this.replies.next());
  }

  #callAside(name: string, args: JsonObject): Promise<ToolResult> {
    const call = {
      type: 'tool_call',
      id: madeUpId(),
      name,
      arguments: JSON.stringify(args),
    } as const;
    return runCall(call, this.#pipelineServices());
  }

  #pipelineServices(): PipelineServices {
    const { run } = this;
    const { session } = run;
    const { model } = this.replies;
    const facts = ({ tool, args, context }: CheckedCall): CallFacts => ({
      ...factsOf(tool, args, context.callId),
      preview: () => tool.preview?.(args, context),
    });
    const judged = async (call: CheckedCall) => ({ ...facts(call), ...(await judgementOf(call)) });
    return {
      hooks: session.workspace.registry.hooks,
      context: run.context,
      tools: usableTools(session.workspace, session),
      toolContext: (callId) => toolContext(run, model, callId),
      decide: async (call) => run.decide(await judged(call), model),
      async ask(call, verdict) {
        const permit = await run.ask(await judged(call), verdict);
        if (!permit.allowed) return permit;
        const files = { ...call.context.files, mayRead: permit.mayRead };
        return { allowed: true, context: { ...call.context, files } };
      },
      async around(call, work, confirm) {
        const start = () => {
          run.showStarted(call.context.callId);
          return work();
        };
        if (call.tool.kind === 'edit') await run.prepareEdit(facts(call));
        return call.tool.kind === 'read' ? start() : run.checkpoint(facts(call), start, confirm);
      },
      record: (message) => run.record(message),
    };
  }
}
