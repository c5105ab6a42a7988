// One running agent, and the connection to it.
import { ReadableStream } from 'node:stream/web';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import * as acp from '@agentclientprotocol/sdk';
import { version } from '../../../package.json';
import { isObject, type JsonObject } from '../../core/json';
import type { LongProcess } from '../../core/long-process';
import { CoppiceError, msg, PhrasedError, sentences } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { Obstacle } from '../../engine/session/hosting';
import { startLongProcess } from '../../platform/processes/long-process';
import { Hindrance, signInObstacle, type AgentEntry, type AgentLaunch } from '../catalogue';
import { Wire, WireFault } from './wire';

export interface Listener {
  update(notification: acp.SessionNotification): void;
  permission(request: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse>;
}

export const UNANSWERED: acp.RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

const AUTH_REQUIRED = -32000;
/** opencode has taken 36 s to start on a busy machine. */
const PATIENCE_SECONDS = 120;
const FAREWELL_MS = 1000;
const KEPT_OF_STDERR = 1000;

export class Link {
  readonly wire: Wire;
  /** Hears nothing until it is set. */
  listener: Listener | undefined;
  /** Known once it has been greeted. */
  capabilities: acp.AgentCapabilities = {};
  version: string | undefined;
  /** The agent's own id for the conversation, once one is open. */
  sessionId: string | undefined;
  readonly #connection: acp.ClientConnection;
  #authMethods: acp.AuthMethod[] = [];
  #stopping: Promise<void> | undefined;

  private constructor(
    readonly entry: AgentEntry,
    private readonly launch: AgentLaunch,
    private readonly child: LongProcess,
    private readonly complaint: () => string,
  ) {
    const wire = (this.wire = new Wire(entry.title));
    this.#connection = acp
      .client({ name: 'coppice' })
      .onNotification('session/update', ({ params }) => {
        wire.accept();
        this.listener?.update(params);
      })
      .onRequest(
        'session/request_permission',
        ({ params }) => this.listener?.permission(params) ?? UNANSWERED,
      )
      .connect({
        readable: ReadableStream.from(wire.read(child.stdout)) as acp.Stream['readable'],
        writable: new WritableStream({
          write: (message) => child.write(`${JSON.stringify(message)}\n`),
        }),
      });
    void this.#connection.closed.then(() => this.stop());
    // What it has started may hold its output open.
    void child.ended
      .then(() => delay(FAREWELL_MS, undefined, { ref: false }))
      .then(() => this.#connection.close());
  }

  /** Must be followed by `greet`, and in the end by `stop`. */
  static async start(entry: AgentEntry, launch: AgentLaunch, cwd: string): Promise<Link> {
    let stderr = '';
    const onOutput = (text: string) => void (stderr = (stderr + text).slice(-KEPT_OF_STDERR));
    const { program, args, environment } = launch;
    const child = await startLongProcess(
      program,
      args,
      { cwd, binary: true, onOutput },
      environment,
    );
    return new Link(entry, launch, child, () => stripVTControlCharacters(stderr).trim());
  }

  get isOpen(): boolean {
    return !this.#stopping && !this.#connection.signal.aborted;
  }

  get signInObstacle(): Obstacle {
    const method = this.#authMethods.find((each) => 'type' in each && each.type === 'terminal');
    return signInObstacle(
      this.entry,
      this.launch,
      method && 'args' in method ? method.args : undefined,
    );
  }

  /** It is offered neither files nor terminals: agents use their own all the same. */
  async greet(): Promise<void> {
    const answer = await this.request('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: 'coppice', title: 'Coppice', version },
      clientCapabilities: { auth: { terminal: true }, session: { notices: {} } },
    });
    if (answer.protocolVersion !== acp.PROTOCOL_VERSION)
      throw CoppiceError.failed`${this.entry.title} speaks version ${String(answer.protocolVersion)} of the Agent Client Protocol, and Coppice speaks version 1.`;
    this.capabilities = answer.agentCapabilities ?? {};
    this.#authMethods = Array.isArray(answer.authMethods)
      ? answer.authMethods.filter(isObject)
      : [];
    this.version = answer.agentInfo?.version;
  }

  /** By its own word. One that cannot tell counts as signed in. */
  async isSignedOut(): Promise<boolean> {
    if (!this.capabilities.auth?.status) return false;
    const status = await this.request('auth/status', {}).catch(() => undefined);
    return status?.state === 'unauthenticated';
  }

  /** Rejects with words for the user. Only a prompt may take as long as it likes. */
  request<Method extends acp.AgentRequestMethod>(
    method: Method,
    params: acp.AgentRequestParamsByMethod[Method],
  ): Promise<acp.AgentRequestResponsesByMethod[Method]>;
  request(method: 'session/set_model', params: JsonObject): Promise<unknown>;
  async request(method: string, params: unknown): Promise<unknown> {
    const { title } = this.entry;
    const giveUp = () =>
      this.#connection.close(
        new WireFault(
          msg`${title} did not answer within ${PATIENCE_SECONDS} s. Does its command speak the Agent Client Protocol?`,
        ),
      );
    const timer =
      method === 'session/prompt' ? undefined : setTimeout(giveUp, PATIENCE_SECONDS * 1000);
    this.wire.noteProgress();
    try {
      return (await this.#connection.agent.request(method, params)) ?? {};
    } catch (error) {
      throw await this.#explained(error);
    } finally {
      clearTimeout(timer);
    }
  }

  cancel(): void {
    const { sessionId } = this;
    if (sessionId)
      this.#connection.agent
        .notify(acp.AGENT_METHODS.session_cancel, { sessionId })
        .catch(() => undefined);
  }

  /** Has what waits for the agent fail with this. */
  break(fault: WireFault): void {
    this.#connection.close(fault);
  }

  /** Resolves once the agent, and all that it has started, is gone. */
  stop(): Promise<void> {
    const end = async (sessionId: string | undefined) => {
      if (sessionId && this.capabilities.sessionCapabilities?.close) {
        const closing = this.#connection.agent.request('session/close', { sessionId });
        await untilAborted(closing, AbortSignal.timeout(FAREWELL_MS)).catch(() => undefined);
      }
      await this.child.stop();
      this.#connection.close();
    };
    return (this.#stopping ??= end(this.sessionId));
  }

  async #explained(error: unknown): Promise<unknown> {
    const { title } = this.entry;
    if (error instanceof WireFault) return error;
    if (error instanceof acp.RequestError) {
      const { details, message } = isObject(error.data) ? error.data : {};
      const more = [details, message].find(
        (each) => typeof each === 'string' && !error.message.includes(each),
      );
      const said = [error.message, more].filter(Boolean).join(': ').slice(0, 2000);
      // JSON-RPC leaves this code to any failure of a server's, too.
      if (
        error.code === AUTH_REQUIRED &&
        (this.#authMethods.length > 0 || /auth|key|log.?in|sign/i.test(said))
      )
        return new Hindrance(this.signInObstacle);
      return new Refusal(msg`${title} failed: ${said}`);
    }
    await this.stop();
    const { exitCode, signal } = await this.child.ended;
    const how = signal ?? msg`exit status ${exitCode}`;
    return new PhrasedError(
      sentences(msg`${title} ended unexpectedly (${how}).`, this.complaint()),
    );
  }
}

/** The agent has answered with an error, and is still there. */
export class Refusal extends PhrasedError {}
