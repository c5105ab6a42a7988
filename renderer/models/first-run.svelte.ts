import type { Session } from '../conversation/session.svelte';
import { Stored } from '../ui/stored.svelte';

/** Has the panes make way for the choice of a model, for as long as the session starts with that. */
export function makeWayForChoice(session: Session, layout: { clear(): () => void }): void {
  // Finding a model takes a moment, for which the panes should neither flash up nor flash away.
  const foundLastTime = new Stored('hasModel', false);
  const hasModel = $derived.by(() => {
    if (session.state?.modelProblem) return false;
    return (session.state?.model ?? session.state?.hosted) ? true : undefined;
  });
  const hasStarted = $derived(session.items.length > 0 || session.busy);
  const isChoosing = $derived(!hasStarted && !(hasModel ?? foundLastTime.value));

  $effect.pre(() => (isChoosing ? layout.clear() : undefined));
  $effect(() => {
    if (hasModel !== undefined) foundLastTime.value = hasModel;
  });
}
