<!-- The dialog that is open for one machine, which need not be the one on screen. -->
<script lang="ts">
  import { t } from '../locale';
  import { commandsOf, entriesOf } from '../palette/entries';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { actionsOf } from './actions';
  import type { App, OpenDialog } from './app.svelte';
  import type { Desk } from './desk.svelte';
  import { DIALOGS } from './dialogs';
  import LazyRowView from './LazyRowView.svelte';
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
  {#if row?.load}
    <LazyRowView load={row.load} {props}>
      {#snippet failed(error)}
        <Dialog title={row.title ?? t.name} onclose={() => app.closeDialog(dialog)}>
          <p class="problem" role="alert">{messageOf(error)}</p>
        </Dialog>
      {/snippet}
    </LazyRowView>
  {:else if row?.component && props}<RowView component={row.component} {props} />{/if}
{/each}
