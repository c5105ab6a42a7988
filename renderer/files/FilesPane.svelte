<!-- Another agent gets another instance. -->
<script lang="ts" module>
  import { Stored } from '../ui/stored.svelte';

  const sideShare = new Stored('files.sideShare', 0.24);
  const sideIsOpen = new Stored('files.side', true);
</script>

<script lang="ts">
  import PanelLeft from '@lucide/svelte/icons/panel-left';
  import { tick, untrack } from 'svelte';
  import { t } from '../locale';
  import type { Place } from '../ui/file-links';
  import { isCommand, type FocusWish } from '../ui/keyboard';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import Splitter from '../ui/Splitter.svelte';
  import CloseDialog from './CloseDialog.svelte';
  import DeletedDialog from './DeletedDialog.svelte';
  import { Files } from './files.svelte';
  import FilesSide from './FilesSide.svelte';
  import FileTabBar from './FileTabBar.svelte';
  import FileView from './FileView.svelte';
  import NameDialog from './NameDialog.svelte';
  import QuickOpen from './QuickOpen.svelte';

  interface Props {
    sessionId: string;
    cwd: string;
    focus: FocusWish;
    quote?: (heading: string, text: string) => void;
  }

  const { sessionId, cwd, focus, quote }: Props = $props();
  const files = untrack(() => new Files(useServices(), { id: sessionId, cwd }));
  const { tabs, tree } = files;
  /** In less room, the tree and the editor take turns. */
  const ROOM_FOR_BOTH = 560;
  const editorFocus = $state({ wantsFocus: false });
  let width = $state(0);
  let sideHasTurn = $state(false);
  let side: FilesSide;
  const file = $derived(files.current);
  const isNarrow = $derived(width < ROOM_FOR_BOTH);
  const showsSide = $derived(!file || (isNarrow ? sideHasTurn : sideIsOpen.value));
  const showsEditor = $derived(!isNarrow || !showsSide);

  function setSide(isOpen: boolean) {
    if (isNarrow) sideHasTurn = isOpen;
    else sideIsOpen.value = isOpen;
  }

  function open(place: Place) {
    tabs.open(place);
    editorFocus.wantsFocus = true;
  }

  function search() {
    const { state } = file ?? {};
    const selected = state?.sliceDoc(state.selection.main.from, state.selection.main.to);
    setSide(true);
    void side.show('search', selected?.includes('\n') ? undefined : selected);
  }

  async function closeDialog(opensFile = false) {
    files.question = undefined;
    await tick();
    if (!opensFile && showsSide) await side.show();
    else editorFocus.wantsFocus = true;
  }

  function onkeydown(event: KeyboardEvent) {
    const step = event.altKey && { PageDown: 1, PageUp: -1 }[event.key];
    const next =
      step && tabs.paths.at((tabs.paths.indexOf(tabs.current ?? '') + step) % tabs.paths.length);
    if (isCommand(event, 'S')) void file?.save();
    else if (isCommand(event, 'P')) files.question = { about: 'find' };
    else if (isCommand(event, 'H', { shift: true })) search();
    else if (next) open({ path: next });
    // Esc is pressed in passing here, and must not stop the agent.
    else if (event.key !== 'Escape') return;
    event.preventDefault();
  }

  $effect.pre(() => {
    const { wanted, current } = tabs;
    if (wanted) sideHasTurn = false;
    if (current !== undefined) untrack(() => tree.reveal(current));
  });

  $effect(() => {
    const { asked } = tabs;
    if (!asked && !focus.wantsFocus) return;
    untrack(() => {
      [tabs.asked, focus.wantsFocus] = [undefined, false];
      if (asked === 'find') files.question = { about: 'find' };
      else if (asked === 'search') search();
      else if (file && showsEditor) editorFocus.wantsFocus = true;
      else void side.show();
    });
  });
</script>

{#snippet sideToggle()}
  <button
    class="icon-button"
    aria-label={t.files.toggleSide}
    title={t.files.toggleSide}
    aria-pressed={showsSide}
    disabled={!file}
    onclick={() => setSide(!showsSide)}
  >
    <PanelLeft size={14} />
  </button>
{/snippet}

<!-- A click on what takes no keys leaves them with the pane. -->
<div class="files" role="presentation" tabindex="-1" bind:clientWidth={width} {onkeydown}>
  <div
    class="column side"
    hidden={!showsSide}
    style:flex={showsEditor ? `0 0 clamp(170px, ${sideShare.value * 100}%, 60%)` : 1}
  >
    <FilesSide bind:this={side} {files} onopen={open}>
      {#if !showsEditor && file}{@render sideToggle()}{/if}
    </FilesSide>
  </div>
  {#if showsSide && showsEditor}
    <Splitter label={t.files.resizeSide} onmove={(_offset, share) => (sideShare.value = share)} />
  {/if}
  <div class="column grow" hidden={!showsEditor}>
    <header class="pane-bar row">
      {@render sideToggle()}
      <FileTabBar {files} onopen={(path) => open({ path })} />
    </header>
    {#if file}
      {#key file}<FileView {file} {files} focus={editorFocus} {quote} />{/key}
    {:else}
      <Placeholder title={t.files.none}>
        <button class="button" onclick={() => (files.question = { about: 'find' })}>
          {t.files.find.title}
        </button>
      </Placeholder>
    {/if}
  </div>
</div>

{#if files.question}
  {const question = $derived(files.question)}
  {#if !('path' in question)}
    {#if question.about === 'find'}
      <QuickOpen {files} onopen={open} onclose={() => closeDialog(showsEditor && !!file)} />
    {:else}
      <DeletedDialog {files} onclose={() => closeDialog()} />
    {/if}
  {:else if question.about === 'close'}
    <CloseDialog {files} path={question.path} onclose={() => closeDialog(true)} />
  {:else}
    <NameDialog
      {files}
      about={question.about}
      path={question.path}
      onclose={(isDone) => closeDialog(isDone && files.question?.about === 'file')}
    />
  {/if}
{/if}

<style>
  .files {
    display: flex;
    flex: 1;
    outline: none;
    min-height: 0;
  }
  .column:not([hidden]) {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  .side {
    background: var(--sidebar);
  }
  header {
    gap: 2px;
    padding-inline: 6px;
  }
</style>
