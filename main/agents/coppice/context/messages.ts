const number = (value: number) => value.toLocaleString('en');

export const strings = {
  compact: 'Summarise the conversation, to make room',
  context: 'Show what fills the context window',
  reconnect: 'Try the provider again now',
  compactsNext: 'The conversation will be summarised before the next request.',
  nothingToCompact: 'There is nothing to summarise yet.',
  notWaiting: 'The agent is not waiting for its provider.',
  noModel: 'No model is set up.',
  nothingSent: (window: number) =>
    `Nothing has been sent yet. The window holds ${number(window)} tokens.`,
  title: (used: number, window: number) => `About ${number(used)} of ${number(window)} tokens`,
  note: (threshold: number, reserve: number) =>
    `Room is made at ${number(threshold)}. ${number(reserve)} are kept for the reply.`,
  parts: {
    prompt: 'System prompt, instructions and memory',
    tools: 'Tool definitions',
    summary: 'Summary of the earlier conversation',
    messages: 'Your messages',
    attached: 'Attached files and notes',
    replies: 'Replies',
    thinking: 'Thinking',
    calls: 'Tool calls',
    results: 'Tool results',
  },
};
