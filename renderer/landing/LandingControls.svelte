<!-- For the title bar: how the latest landing went, and the ways to land. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import { t } from '../locale';
  import { movedIndex } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from '../worktrees/worktrees.svelte';
  import CommitDialog from './CommitDialog.svelte';
  import LandButton from './LandButton.svelte';
  import LandDialog from './LandDialog.svelte';
  import { headlineOf, isUnderWay, landingOf, needsYou } from './landings';
  import LandingState from './LandingState.svelte';

  const { folder, worktree }: WorktreeProps = $props();
  const { backend, toasts } = useServices();
  const landing = $derived(landingOf(backend, folder, worktree));
  const isStuck = $derived(needsYou(backend, folder, worktree));
  const target = $derived({ folder, name: worktree.name });
  const failure = $derived(isStuck ? landing?.id : undefined);
  /** A new failure opens the details by itself, and they close when it is dealt with. */
  let popup = $derived<'details' | 'menu' | undefined>(failure ? 'details' : undefined);
  let dialog = $state<'commit' | 'land' | 'pull_request' | 'push'>();
  let root: HTMLElement;

  const items = $derived([
    { label: t.commit.open, run: () => (dialog = 'commit') },
    { label: t.landing.update(worktree.base), run: () => update().catch(toasts.report) },
    { label: t.landing.withOptions, run: () => (dialog = 'land') },
    { label: t.landing.asPullRequest, run: () => (dialog = 'pull_request') },
    { label: t.landing.push, run: () => (dialog = 'push') },
  ]);

  async function update() {
    const { changed, conflicts } = await backend.call('landing/update', target);
    if (conflicts.length === 0)
      toasts.note(t.landing[changed ? 'updated' : 'upToDate'](worktree.base));
  }

  function onkeydown(event: KeyboardEvent) {
    const buttons = [...root.querySelectorAll<HTMLElement>('[role=menuitem]')];
    const index = buttons.findIndex((button) => button === document.activeElement);
    const moved = popup === 'menu' ? movedIndex(event, index, buttons.length) : undefined;
    if (moved !== undefined) buttons[moved]?.focus();
    else if (event.key === 'Escape' && popup) {
      root.querySelector<HTMLElement>('[aria-expanded=true]')?.focus();
      popup = undefined;
    } else return;
    event.preventDefault();
  }
</script>

<svelte:window
  onpointerdown={(event) => root.contains(event.target as Node) || (popup = undefined)}
/>

<div bind:this={root} class="row controls" role="presentation" {onkeydown}>
  {#if landing}
    <button
      class={['pill', { stuck: isStuck }]}
      aria-expanded={popup === 'details'}
      onclick={() => (popup = popup === 'details' ? undefined : 'details')}
    >
      {#if isUnderWay(landing)}<LoaderCircle size={12} class="spin" />{/if}
      <span class="clip">{headlineOf(landing)}</span>
    </button>
    {#if popup === 'details'}
      <section class="popup details" aria-label={t.landing.details}>
        <LandingState {folder} {worktree} expanded />
      </section>
    {/if}
  {/if}
  <LandButton {folder} {worktree} />
  <button
    class="icon-button"
    aria-label={t.landing.more}
    title={t.landing.more}
    aria-haspopup="menu"
    aria-expanded={popup === 'menu'}
    disabled={isUnderWay(landing) || !/ready|failed/.test(worktree.state)}
    onclick={() => (popup = popup === 'menu' ? undefined : 'menu')}
  >
    <ChevronDown size={15} />
  </button>
  {#if popup === 'menu'}
    <div class="popup" role="menu" {@attach (menu) => menu.querySelector('button')?.focus()}>
      {#each items as { label, run } (label)}
        <button
          role="menuitem"
          onclick={() => {
            popup = undefined;
            void run();
          }}
        >
          {label}
        </button>
      {/each}
    </div>
  {/if}
</div>

{#if dialog === 'commit'}
  <CommitDialog {target} onclose={() => (dialog = undefined)} />
{:else if dialog}
  <LandDialog {folder} {worktree} action={dialog} onclose={() => (dialog = undefined)} />
{/if}

<style>
  .controls {
    position: relative;
    gap: 4px;
    min-width: 88px;
  }
  .pill {
    margin-right: 4px;
  }
  .stuck {
    border-color: var(--needs-you);
    color: var(--needs-you);
  }
  .popup {
    top: calc(100% + 6px);
    right: 0;
  }
  .details {
    width: min(480px, 80vw);
    padding: 12px 14px;
  }
  [role='menuitem'] {
    display: block;
    width: 100%;
    padding: 5px 10px;
    white-space: nowrap;
  }
  [role='menuitem']:hover {
    background: var(--hover);
  }
</style>
