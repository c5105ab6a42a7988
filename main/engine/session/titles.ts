// The title that a session's first message gives it.
import { asTitle, gistOf } from '../../core/text/gist';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { Session } from './session';

/** Its value goes before the title that the first message is yet to give, as a race's model does. */
export const TITLE_PREFIX_KEY = 'coppice.titlePrefix';

export function titleFor({ journal }: Pick<Session, 'journal'>, text: string) {
  const task = gistOf(knownKeys.mask(text)) || 'Image';
  const prefix = journal.projection.state.get(TITLE_PREFIX_KEY) as string | undefined;
  return { title: [prefix, asTitle(task)].filter(Boolean).join(' · '), task };
}

/** What the work is, without what only tells its agent from others. */
export function taskOf({ journal: { label, projection } }: Session): string {
  return label.title ?? projection.task ?? projection.title;
}
