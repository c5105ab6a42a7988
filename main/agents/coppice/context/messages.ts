import { msg } from '../../../core/text/phrase';

const number = (value: number) => value.toLocaleString('en');

export const messages = {
  compact: msg`Summarise the conversation, to make room`,
  context: msg`Show what fills the context window`,
  reconnect: msg`Try the provider again now`,
  compactsNext: msg`The conversation will be summarised before the next request.`,
  nothingToCompact: msg`There is nothing to summarise yet.`,
  notWaiting: msg`The agent is not waiting for its provider.`,
  noModel: msg`No model is set up.`,
  nothingSent: (window: number) =>
    msg`Nothing has been sent yet. The window holds ${number(window)} tokens.`,
  title: (used: number, window: number) => msg`About ${number(used)} of ${number(window)} tokens`,
  note: (threshold: number, reserve: number) =>
    msg`Room is made at ${number(threshold)}. ${number(reserve)} are kept for the reply.`,
  parts: {
    prompt: msg`System prompt, instructions and memory`,
    tools: msg`Tool definitions`,
    summary: msg`Summary of the earlier conversation`,
    messages: msg`Your messages`,
    attached: msg`Attached files and notes`,
    replies: msg`Replies`,
    thinking: msg`Thinking`,
    calls: msg`Tool calls`,
    results: msg`Tool results`,
  },
};
