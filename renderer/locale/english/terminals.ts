export const terminals = {
  terminal: {
    open: 'New terminal',
    close: (title: string) => `Close ${title}`,
    none: 'No terminal is open',
    quote: 'Send the selection, or the screen, to the agent',
    quoted: 'From my terminal:',
    followLink: (key: string) => `${key}+click to open`,
    failed: 'The terminal cannot be shown',
  },
};
