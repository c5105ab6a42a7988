<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import type { FoundPlugin, ListedPlugin, PluginOffer, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import OfferView from './OfferView.svelte';
  import PluginRow from './PluginRow.svelte';

  const { session, onclose }: { session: SessionState | undefined; onclose: () => void } = $props();
  const { backend, toasts } = useServices();
  const folder = untrack(() => session?.cwd);
  let plugins = $state.raw<ListedPlugin[]>([]);
  let found = $state.raw<FoundPlugin[]>();
  let offer = $state.raw<PluginOffer>();
  let typed = $state('');
  let problem = $state('');
  let busy = $state(false);

  /** Does something, and then shows how things stand. */
  async function attempt(work?: () => Promise<unknown>, afresh = false) {
    [busy, problem] = [true, ''];
    const report = (error: unknown) => void (problem = messageOf(error));
    await work?.().catch(report);
    plugins = (await backend.call('plugin/list', { folder, afresh }).catch(report)) ?? plugins;
    busy = false;
  }

  const lookAt = (source: string) =>
    attempt(async () => (offer = await backend.call('plugin/offer', { source, folder })));

  function search(event: SubmitEvent) {
    event.preventDefault();
    if (/^[~/.]|[:\\]/.test(typed.trim())) return lookAt(typed);
    return attempt(async () => (found = await backend.call('plugin/search', { words: typed })));
  }

  async function update(name: string) {
    offer = await backend.call('plugin/offerUpdate', { name });
    if (!offer.replaces?.isSame) return;
    toasts.note(t.plugins.upToDate(name));
    decline();
  }

  async function install({ id, name }: PluginOffer) {
    await backend.call('plugin/install', { offerId: id });
    [offer, found, typed] = [undefined, undefined, ''];
    toasts.note(t.plugins.installed(name));
  }

  function decline() {
    if (offer) backend.call('plugin/decline', { offerId: offer.id }).catch(toasts.report);
    offer = undefined;
  }

  async function enable(name: string, enabled: boolean) {
    await attempt(() => backend.call('plugin/enable', { name, enabled, folder }));
    const isOff = plugins.some((each) => each.name === name && each.state === 'disabled');
    if (enabled && isOff) problem ||= t.plugins.staysOff(name);
  }

  void attempt();
  // What is being installed must not be deleted under npm.
  onDestroy(() => busy || decline());
</script>

<Dialog title={t.plugins.title} {onclose}>
  <div class="plugins" aria-busy={busy}>
    {#if offer}
      {const shown = $derived(offer)}
      <OfferView
        offer={shown}
        replacesBundled={plugins.some(
          ({ name, origin }) => name === shown.name && origin === 'bundled',
        )}
        {busy}
        oninstall={() => attempt(() => install(shown))}
        ondecline={decline}
      />
    {:else}
      <form class="row" onsubmit={search}>
        <input
          class="field grow"
          aria-label={t.plugins.source}
          placeholder={t.plugins.source}
          bind:value={typed}
          oninput={() => (problem = '')}
        />
        <button class="button" disabled={busy}>{t.plugins.search}</button>
        <button
          type="button"
          class="button"
          disabled={busy || !typed.trim()}
          onclick={() => lookAt(typed)}
        >
          {t.plugins.look}
        </button>
      </form>
    {/if}
    {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
    {#if !offer}
      {#if found?.length === 0}<p class="dim">{t.plugins.nothingFound}</p>{/if}
      {#each found ?? [] as { name, version, description } (name)}
        <div class="row">
          <span class="clip grow">{name} <span class="dim">{version} {description}</span></span>
          <button
            class="button"
            disabled={busy}
            aria-label={t.plugins.lookAt(name)}
            onclick={() => lookAt(name)}
          >
            {t.plugins.look}
          </button>
        </div>
      {/each}
      {#each Object.entries(t.plugins.origins) as [origin, heading] (origin)}
        {const group = $derived(plugins.filter((plugin) => plugin.origin === origin))}
        {#if group.length > 0 || origin === 'user'}
          <div class="row heading">
            <h3 class="grow">{heading}</h3>
            {#if origin === 'user'}
              <button class="button" disabled={busy} onclick={() => attempt(undefined, true)}>
                {t.plugins.reload}
              </button>
            {/if}
          </div>
          <ul>
            {#each group as plugin (plugin.name)}
              {const { name } = $derived(plugin)}
              <PluginRow
                {plugin}
                {busy}
                onenable={(enabled) => enable(name, enabled)}
                onconfigure={(key, value) =>
                  attempt(() => backend.call('plugin/configure', { name, key, value }))}
                onupdate={() => attempt(() => update(name))}
                onremove={() => attempt(() => backend.call('plugin/remove', { name }))}
              />
            {:else}
              <li class="dim">{t.plugins.none}</li>
            {/each}
          </ul>
        {/if}
      {/each}
    {/if}
  </div>
</Dialog>

<style>
  .plugins {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  .heading {
    margin-top: 8px;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
</style>
