// Written against release 0.1.0. It must work, unchanged, in every later one.
import type { Plugin } from 'coppice/plugin';

const sample: Plugin = (api) => {
  api.registerSettings({ greeting: { type: 'string', default: 'Hi' } });
  api.registerRules({ deny: ['write(vault/**)'] });

  api.registerTool<{ path: string }>({
    name: 'count_lines',
    description: 'Count the lines of a file.',
    parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
    kind: 'read',
    paths: ({ path }) => [path],
    summary: ({ path }) => path,
    async execute({ path }, { files, session }) {
      const lines = (await files.decode(await files.read(path)))?.text.split('\n').length ?? 0;
      session.setState('sample.counts', Number(session.getState('sample.counts') ?? 0) + 1);
      return { content: [{ type: 'text', text: `${lines - 1} lines` }] };
    },
  });

  api.registerCommand({
    name: 'sample',
    description: 'Greet, and say how often lines were counted',
    argumentHint: '[name]',
    complete: () => [{ value: 'world' }],
    run(name, { session }) {
      const counts = Number(session.getState('sample.counts') ?? 0);
      return {
        view: { type: 'text', text: `${String(api.settings().greeting)} ${name}: ${counts}` },
      };
    },
  });

  api.registerProvider({
    name: 'sample',
    models: () => [{ id: 'echo', contextWindow: 100_000 }],
    async *stream() {
      yield { type: 'text', text: await Promise.resolve('Echo') };
      yield { type: 'end', stop: 'end' };
    },
  });

  api.on('system_prompt', ({ prompt }) => ({ prompt: `${prompt}\nThe sample plugin is on.` }));
  api.on('tool_call', ({ name, args }) =>
    name === 'bash' && args.command === 'echo forbidden' ? { deny: 'The sample says no' } : {},
  );
};

export default sample;
