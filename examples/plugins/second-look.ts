// A tool that hands its work to a subagent.
import type { Plugin } from 'coppice/plugin';

const secondLook: Plugin = (api) =>
  api.registerTool<{ question: string }>({
    name: 'second_look',
    description: 'Have another agent, which has not seen this conversation, look into a question.',
    parameters: {
      type: 'object',
      properties: { question: { type: 'string' } },
      required: ['question'],
    },
    kind: 'read',
    async execute({ question }, { session, signal }) {
      const tools = ['read', 'grep', 'glob'];
      const report = await session.runSubagent({
        name: 'Second look',
        prompt: question,
        tools,
        signal,
      });
      const text = [report.text, report.error].filter(Boolean).join('\n\n');
      return { content: [{ type: 'text', text }], isError: report.cause !== 'done' };
    },
  });

export default secondLook;
