<!-- The dialog that is open for one machine, which need not be the one on screen. -->
<script lang="ts">
  import { commandsOf, entriesOf } from '../palette/entries';
  import { actionsOf } from './actions';
  import type { App, OpenDialog } from './app.svelte';
  import type { Desk } from './desk.svelte';
  import { DIALOGS } from './dialogs';
  import RowView from './RowView.svelte';
  import { spelling } from './shortcuts';

  const { desk, app }: { desk: Desk; app: App } = $props();
  const palette = { entries: () => entriesOf(desk, app), commands: () => commandsOf(app) };
  const shortcuts = $derived(
    actionsOf(app).flatMap(({ title, shortcut }): [string, string][] =>
      shortcut ? [[title, spelling(shortcut)]] : [],
    ),
  );
  const unasked = $derived(
    app === desk.current ? DIALOGS.find(({ opensItself }) => opensItself?.(app)) : undefined,
  );
  const open = $derived(app.dialog ?? unasked);
  const rowOf = (dialog: OpenDialog) => DIALOGS.find(({ id }) => id === dialog.id);

  function propsOf(dialog: OpenDialog) {
    const close = () => app.closeDialog(dialog);
    const context = { app, machines: desk.machines, palette, shortcuts, close };
    const props = rowOf(dialog)?.props(context, dialog.subject as never);
    return props && { onclose: close, ...props };
  }

  $effect(() => {
    if (app.dialog && !propsOf(app.dialog)) app.closeDialog(app.dialog);
  });
</script>

<!-- Unlike a key block, this gives a dialog that has closed its own props, not its successor's. -->
{#each open ? [open] : [] as dialog (dialog)}
  {const row = $derived(rowOf(dialog))}
  {const props = $derived(propsOf(dialog))}
  {#if row && props}<RowView component={row.component} {props} />{/if}
{/each}
