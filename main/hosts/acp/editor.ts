import type * as acp from '@agentclientprotocol/sdk';
import type { Client } from '../../contract';
import type { SessionState } from '../../engine/session/contract';

/** The other end, and what it has said that it can do. */
export class Editor {
  name = 'editor';
  #capabilities: acp.ClientCapabilities = {};

  constructor(private readonly connected: () => acp.AgentContext) {}

  get connection(): acp.AgentContext {
    return this.connected();
  }

  get showsForms(): boolean {
    return Boolean(this.#capabilities.elicitation?.form);
  }

  get showsNotices(): boolean {
    return Boolean(this.#capabilities.session?.notices);
  }

  introduce({ clientCapabilities = {}, clientInfo }: acp.InitializeRequest): void {
    this.#capabilities = clientCapabilities;
    this.name = clientInfo?.title ?? clientInfo?.name ?? this.name;
  }

  /** Updates go out in order. One fails only with the connection, whose end closes everything. */
  update(sessionId: string, update: acp.SessionUpdate): Promise<void> {
    const method = 'session/update';
    return this.connection.notify(method, { sessionId, update }).catch(() => undefined);
  }
}

/** One session, as the parts that serve it see it. */
export interface Link {
  readonly sessionId: string;
  /** As the editor spells it, which may be by way of a link. */
  readonly cwd: string;
  readonly client: Client;
  readonly editor: Editor;
  readonly state: SessionState;
  update(update: acp.SessionUpdate): Promise<void>;
}
