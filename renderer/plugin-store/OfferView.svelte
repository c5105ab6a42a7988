<!-- What a plugin holds, before it is installed. -->
<script lang="ts">
  import type { PluginOffer } from '../backend/contract';
  import Notice from '../conversation/Notice.svelte';
  import ViewBlock from '../conversation/ViewBlock.svelte';
  import { t } from '../locale';
  import { messageOf, revealHidden } from '../ui/format';
  import { useServices } from '../ui/services';
  import { reachable } from '../ui/reachable';

  interface Props {
    offer: PluginOffer;
    /** The name of a bundled plugin is taken. */
    replacesBundled: boolean;
    busy: boolean;
    oninstall: () => void;
    ondecline: () => void;
  }

  const { offer, replacesBundled, busy, oninstall, ondecline }: Props = $props();
  const { backend } = useServices();
  let opened = $state<string>();
</script>

<h3>{offer.name} <span class="dim">{offer.version}</span></h3>
<p class="dim">{t.plugins.from(offer.source)}</p>
{#if offer.description}<p>{offer.description}</p>{/if}
<ul {@attach reachable}>
  {#each offer.files as { path, size } (path)}
    <li>
      <button
        class="row"
        aria-expanded={opened === path}
        onclick={() => (opened = opened === path ? undefined : path)}
      >
        <code class="clip grow">{path}</code><span class="dim">{t.plugins.bytes(size)}</span>
      </button>
      {#if opened === path}
        {#await backend.call('plugin/readOffer', { offerId: offer.id, path }) then text}
          <ViewBlock view={{ type: 'text', text: revealHidden(text) }} />
        {:catch error}
          <p class="problem">{messageOf(error)}</p>
        {/await}
      {/if}
    </li>
  {/each}
</ul>
{#if offer.dependencies.length > 0}<p>{t.plugins.dependencies(offer.dependencies)}</p>{/if}
{#if offer.installScripts.length > 0}<p>{t.plugins.scripts(offer.installScripts)}</p>{/if}
{#if offer.replaces}
  <p>{t.plugins.replaces(`${offer.replaces.source} ${offer.replaces.version}`.trim())}</p>
{:else if replacesBundled}
  <p>{t.plugins.replaces(`${offer.name} (${t.plugins.origins.bundled})`)}</p>
{/if}
<Notice level="warning" text={t.plugins.warning} />
<div class="row">
  <button class="button primary" disabled={busy} onclick={oninstall}>{t.plugins.install}</button>
  <button class="button" disabled={busy} onclick={ondecline}>{t.common.cancel}</button>
</div>

<style>
  p {
    overflow-wrap: anywhere;
  }
  ul {
    max-height: 44vh;
    margin: 0;
    padding: 4px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
    list-style: none;
  }
  li > button {
    width: 100%;
    padding: 3px 6px;
  }
  li > button:hover {
    background: var(--hover);
  }
</style>
