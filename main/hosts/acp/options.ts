import type * as acp from '@agentclientprotocol/sdk';
import { THINKING_LEVELS } from '../../core/models';
import { MODES } from '../../core/permissions';
import { CoppiceError } from '../../core/text/phrase';
import { MODE_DESCRIPTIONS } from '../../engine/permissions/rule-command';
import type { SessionState } from '../../engine/session/contract';
import { say, t } from '../speech';
import type { Link } from './editor';

/** The mode, the model and the effort, as an editor's selectors. */
export class Options {
  #models: string[] = [];

  constructor(private readonly link: Link) {}

  /** For editors that know no config options. */
  get modes(): acp.SessionModeState {
    const availableModes = MODES.map((id) => ({
      id,
      name: id,
      description: say(MODE_DESCRIPTIONS[id]),
    }));
    return { currentModeId: this.link.state.mode, availableModes };
  }

  get all(): acp.SessionConfigOption[] {
    const { mode, model, thinking } = this.link.state;
    const plain = (values: Iterable<string>) =>
      [...values].map((value) => ({ value, name: value }));
    const modes = this.modes.availableModes.map(({ id, ...rest }) => ({ value: id, ...rest }));
    const models = plain(new Set([...this.#models, model ?? '']));
    return [
      { id: 'mode', name: t`Mode`, category: 'mode', currentValue: mode, options: modes },
      ...(model
        ? [{ id: 'model', name: t`Model`, category: 'model', currentValue: model, options: models }]
        : []),
      {
        id: 'effort',
        name: t`Effort`,
        category: 'thought_level',
        currentValue: thinking,
        options: plain(THINKING_LEVELS),
      },
    ].map((option) => ({ type: 'select', ...option }));
  }

  async findModels(): Promise<void> {
    const { client, sessionId } = this.link;
    const { models } = await client.call('model/list', { sessionId });
    this.#models = models.filter(({ tools }) => tools !== false).map(({ name }) => name);
    // The session looks its model up by itself, but nothing tells when it has.
    if (this.link.state.model === null) {
      const model = await client.call('model/default', { sessionId }).catch(() => null);
      this.link.state.model ??= model;
    }
  }

  async set(id: string, value: string): Promise<void> {
    const { client, sessionId } = this.link;
    const key = new Map([
      ['mode', 'mode'],
      ['model', 'model'],
      ['effort', 'thinking'],
    ]).get(id);
    if (!key) throw CoppiceError.usage`"${id}" is not one of ${'mode, model, effort'}.`;
    await client.call('session/choose', { sessionId, choices: { [key]: value } });
  }

  follow({ mode, model, thinking }: Partial<SessionState>): void {
    if (mode) void this.link.update({ sessionUpdate: 'current_mode_update', currentModeId: mode });
    if (mode ?? model ?? thinking)
      void this.link.update({ sessionUpdate: 'config_option_update', configOptions: this.all });
  }
}
