export const terminals = {
  terminal: {
    open: 'New terminal',
    close: (title: string) => `Close ${title}`,
    find: 'Find in the terminal',
    splitRight: 'Split the terminal to the right',
    splitDown: 'Split the terminal downwards',
    closeSplit: 'Close the terminal in use',
    resize: 'Resize the terminals',
    none: 'No terminal is open',
    quote: 'Send the selection, or the screen, to the agent',
    quoted: 'From my terminal:',
    followLink: (key: string) => `${key}+click to open`,
    failed: 'The terminal cannot be shown',
  },
};
