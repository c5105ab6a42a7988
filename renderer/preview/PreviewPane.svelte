<!-- The workspace's running app. Without `quote`, as among a race's attempts, it has fewer controls. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { t } from '../locale';
  import type { PaneView } from '../ui/pane';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import ConsolePanel from './ConsolePanel.svelte';
  import Notices from './Notices.svelte';
  import { Preview } from './preview.svelte';
  import Stage from './Stage.svelte';
  import Toolbar from './Toolbar.svelte';

  interface Props {
    sessionId: string;
    view: Pick<PaneView, 'isVisible'>;
    quote?: (heading: string, text: string) => void;
    /** Offered while no server runs. */
    children?: Snippet;
  }

  const { sessionId, view, quote, children }: Props = $props();
  const services = useServices();
  const { toasts } = services;
  const preview = new Preview(
    services,
    untrack(() => sessionId),
  );
  const { page, url, site } = $derived(preview);
  const problem = $derived(preview.problem || page?.state?.problem);
  const isVisible = $derived(view.isVisible);
  let showsConsole = $state(false);

  async function point() {
    const element = await preview.point();
    if (!element) return;
    const { selector, html, styles, picture } = element;
    quote?.(
      t.preview.element(element.url),
      `${html}\n\n${selector} {\n${styles.replace(/^/gm, '  ')}\n}`,
    );
    if (!picture) return;
    const bytes = Uint8Array.from(atob(picture.data), (character) => character.charCodeAt(0));
    await services
      .draftOf(sessionId)
      .attach(new File([bytes], selector, { type: picture.mediaType }));
  }

  /** Esc would otherwise stop the agent. */
  function giveUpPointing(event: KeyboardEvent) {
    if (event.key !== 'Escape' || !page?.state?.isPointing) return;
    event.stopPropagation();
    preview.point().catch(toasts.report);
  }

  function toggleConsole() {
    showsConsole = !(showsConsole && page);
    if (showsConsole) preview.inspectable().catch(toasts.report);
  }

  $effect(() => preview.followPages());
  $effect(() => (isVisible ? preview.followSite() : undefined));
  $effect(() => preview.keepUp());
</script>

<svelte:window onkeydowncapture={giveUpPointing} />

<Toolbar
  {preview}
  showsConsole={showsConsole && !!page}
  onconsole={toggleConsole}
  onpoint={quote && (() => point().catch(toasts.report))}
/>
<Notices {preview} />
{#if problem}
  <Placeholder kind="error" title={t.preview.failed} text={problem}>
    {#if url}
      <button class="button" onclick={() => preview.open(url, false).catch(toasts.report)}>
        {t.preview.again}
      </button>
    {/if}
  </Placeholder>
{:else if url && (!page || page.state?.isOpen)}
  <Stage {preview} {isVisible} />
{:else if !site || page?.state?.agent?.isActing}
  <Placeholder kind="loading" title={t.common.loading} />
{:else if url || site.servers.length > 0}
  <Placeholder title={t.preview.choose}>
    <div class="row choices">
      {#each new Set([url, ...site.servers.map(({ address }) => address)].filter(Boolean)) as address (address)}
        <button
          class="button mono"
          onclick={() => preview.open(address, true).catch(toasts.report)}
        >
          {address}
        </button>
      {/each}
    </div>
  </Placeholder>
{:else}
  <Placeholder title={t.preview.noServer} text={t.preview.howToStart} {children} />
{/if}
{#if showsConsole && page}
  {#key page}<ConsolePanel {page} {quote} />{/key}
{/if}

<style>
  .choices {
    flex-wrap: wrap;
    justify-content: center;
  }
</style>
