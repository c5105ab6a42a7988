import { untrack } from 'svelte';
import type { Row } from '../backend/contract';
import type { Session } from '../conversation/session.svelte';
import type { Services } from '../ui/services';

/** Brings the preview forward when the agent opens a page. */
export function revealBrowsing(session: Session, services: Pick<Services, 'showPane'>): void {
  const opening = $derived.by(() => {
    const isOpening = (row: Row) =>
      row.kind === 'tool' && row.tool === 'browser' && row.args.action === 'open' && !row.outcome;
    return session.busy ? session.rows.findLast(isOpening)?.id : undefined;
  });
  $effect(() => {
    if (opening) untrack(() => services.showPane('preview', { focus: false }));
  });
}
