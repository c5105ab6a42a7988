import type { PluginApi } from '../../core/plugin';
import { CoppiceError, msg } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { questionsCommands } from './contract';
import { askTool } from './tool';

export function createQuestions({ sessions }: EngineApi): Feature {
  const commands = commandRoutes(questionsCommands, {
    async 'agentQuestion/answer'({ sessionId, questionId, text, unattended }, caller) {
      if (text?.trim() === '') throw CoppiceError.usage`The answer is empty.`;
      const { agentQuestions } = await sessions.get(sessionId);
      agentQuestions.settle(
        questionId,
        unattended ? 'unattended' : { text: text ?? '', author: caller.name },
      );
    },
  });

  function plugin(api: PluginApi): void {
    const tool = askTool(sessions);
    api.registerTool(tool);
    api.on('permission', ({ name, verdict }, { session }) => {
      if (name !== tool.name || verdict.decision !== 'ask' || verdict.source !== 'mode') return;
      // A plugin's own tool of this name may do anything.
      if (sessions.of(session).workspace.tools.get(name)?.kind !== 'read') return;

      return { verdict: { decision: 'allow', reason: msg`It only asks a question.` } };
    });
  }

  return { name: 'questions', commands, plugin };
}
