import { count } from './count';

export const problems = {
  problems: {
    title: 'Problems',
    counts: (errors: number, warnings: number) =>
      `${count(errors, 'error')}, ${count(warnings, 'warning')}`,
    severities: { error: 'Error', warning: 'Warning' },
    busy: 'Checking…',
    checkAll: 'Check all files',
    checked: (checked: number, left: number) =>
      `${count(checked, 'file')} checked${left > 0 ? `, ${left.toLocaleString('en')} not` : ''}`,
    none: 'No problems found',
    unchecked: 'Nothing has been checked',
    scope: 'Language servers check the files that are changed or opened, and those that use them.',
    noServer: 'No language server could check a file here. The setting "languageServers" adds one.',
    omitted: (amount: number) => `${count(amount, 'more problem')} not shown.`,
    quoteAll: 'Put all problems into the message',
    quoteFile: (path: string) => `Put the problems of ${path} into the message`,
    quoted: (some: number, all: number): string =>
      some < all ? `${some} of ${all} problems:` : 'Problems:',
    states: {
      works: 'checking',
      ready: 'ready',
      rests: 'idle',
      missing: 'not installed',
      untrusted: 'waits for trust',
      failed: 'failed',
    },
    saveFirst: 'Save the file to go to a definition.',
    noDefinition: 'No definition was found.',
    runs: (name: string) => `Starts the language server ${name}, in the sandbox if there is one:`,
  },
};
