import type { Translate } from './translator';

/** What the engine's views have of words. Diffs, commands and checklists have none of Coppice's. */
interface Worded {
  type: string;
  title?: string;
  text?: string;
  note?: string;
  rows?: string[][];
  parts?: { label: string }[];
  verbatim?: string[];
}

/** For the answer of a slash command. A tool's view shows what the model got, and stays. */
export function translateView<View extends Worded>(view: View, translate: Translate): View {
  const { title, text, note, rows, parts, verbatim } = view;
  const say = (words: string) => translate(words, verbatim);
  return {
    ...view,
    ...(title && { title: say(title) }),
    ...(text && { text: say(text) }),
    ...(note && { note: say(note) }),
    ...(rows && { rows: rows.map((cells) => cells.map(say)) }),
    ...(parts && { parts: parts.map((part) => ({ ...part, label: say(part.label) })) }),
  };
}
