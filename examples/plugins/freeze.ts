// A command that asks, keeps state, and a guard that acts on it.
import type { Plugin } from 'coppice/plugin';

const KEY = 'freeze.reason';

const freeze: Plugin = (api) => {
  api.registerRules({ ask: ['bash(git push*)'] });
  api.registerCommand({
    name: 'freeze',
    description: 'Keep the agent from editing, or let it again',
    argumentHint: '[on|off]',
    complete: () => [{ value: 'on' }, { value: 'off' }],
    async run(argument, { session }) {
      const reason = argument === 'off' ? null : await session.ui.input({ title: 'Why?' });
      if (reason === undefined) return undefined;
      session.setState(KEY, reason);
      session.ui.setStatus(KEY, reason === null ? null : 'Frozen');
      return { view: { type: 'text', text: reason === null ? 'Thawed.' : 'Frozen.' } };
    },
  });
  api.on('tool_call', ({ name }, { session }) => {
    const reason = (session.parent ?? session).getState(KEY);
    const edits = name === 'write' || name === 'edit';
    return edits && typeof reason === 'string' ? { deny: `Edits are frozen: ${reason}` } : {};
  });
};

export default freeze;
