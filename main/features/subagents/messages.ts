import { msg, sentences } from '../../core/text/phrase';
import type { EndedSubagent } from '../../engine/log/entries';
import type { SubagentView } from '../../engine/session/transcript';
import { headline } from './prompts';

const ENDINGS = {
  done: (agent: string) => msg`${agent} is done.`,
  failed: (agent: string) => msg`${agent} failed.`,
  stopped: (agent: string) => msg`${agent} was stopped.`,
};

export const messages = {
  reported: (view: SubagentView) => msg`${headline(view)} The agent has its report.`,
  ended: ({ agent, status, problem, report }: EndedSubagent) =>
    sentences(ENDINGS[status](agent), problem, report && msg`Its report:\n${report}`),
  notWoken: (number: number, count: number) =>
    msg`Task ${number} has ended. Tasks have woken the agent ${count} times in a row, so its report waits for your next message.`,
  otherProvider: (role: string, model: string) =>
    msg`The role ${role} asks for ${model}, of another provider. The project is not trusted, so the task keeps this session's model.`,
  actions: {
    info: msg`Show how far it is, or its report`,
    message: msg`Tell it something, or make it go on`,
    background: msg`Let the agent go on without waiting for it`,
    stop: msg`Stop it`,
  },
};
