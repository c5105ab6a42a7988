import { count } from './count';

export const review = {
  conflicts: {
    note: (other: string, file: string, moreFiles: number, moreOthers: number) =>
      `Will conflict with ${other} in ${file}` +
      (moreFiles > 0 ? ` and ${count(moreFiles, 'more file')}` : '') +
      (moreOthers > 0 ? `, and with ${count(moreOthers, 'other')}` : ''),
    quoted: (title: string) => `“${title}”`,
    title: 'Coming conflicts',
    with: (other: string) => `With ${other}`,
    here: 'This agent',
    near: (line: number) => `Near line ${line}`,
    nothing: 'No lines',
    moreLines: (amount: number) => `… ${count(amount, 'more line')}`,
    moreHunks: (amount: number) => `${count(amount, 'more conflict')} in this file not shown.`,
    moreFiles: (amount: number) => `${count(amount, 'more file')} not shown.`,
    kinds: {
      lines: 'Both sides change it. Its lines are not shown.',
      binary: 'Both sides change this binary file.',
      deleted: 'One side deletes it, and the other changes or moves it.',
      moved: 'The sides disagree on where it belongs.',
      other: 'The sides put different kinds of thing at this path.',
    },
  },
};
