<script lang="ts">
  import { onMount } from 'svelte';
  import type { ProviderStatus, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import AddEndpoint from './AddEndpoint.svelte';
  import ProviderCard from './ProviderCard.svelte';

  interface Props {
    session: SessionState | undefined;
    /** Leaves out the built-in Ollama, and the ways to its wizard and to a new endpoint. */
    keysOnly?: boolean;
  }

  const { session, keysOnly = false }: Props = $props();
  const services = useServices();
  const { backend } = services;
  let providers = $state.raw<ProviderStatus[]>();
  let checking = $state(false);
  let problem = $state('');
  let isAdding = $state(false);
  let savedModel = $state<string>();
  /** The listed provider whose card is open. */
  let opened = $state<string>();
  const listed = $derived(providers?.filter(({ isListed }) => isListed) ?? []);
  const inUse = $derived(session ? !session.modelProblem && session.model : savedModel);

  async function check(refresh: boolean) {
    checking = true;
    try {
      const all = await backend.call('provider/list', { sessionId: session?.id, refresh });
      const local = all.filter(
        ({ api, name }) => api === 'ollama' && !(keysOnly && name === 'ollama'),
      );
      // A provider that shares OpenAI's key has nothing to ask for.
      const hosted = all.filter(
        ({ api, name, state }) => api !== 'ollama' && (name !== 'openai-chat' || state === 'ready'),
      );
      [providers, problem] = [[...local, ...hosted], ''];
    } catch (error) {
      problem = messageOf(error);
    }
    checking = false;
  }

  async function use(model: string) {
    if (session)
      await backend.call('session/choose', { sessionId: session.id, choices: { model } });
    await backend.call('provider/saveDefaultModel', { model });
    savedModel = model;
  }

  async function onadded() {
    await check(false);
    isAdding = false;
  }

  onMount(() => void check(true));
</script>

{#snippet card(provider: ProviderStatus)}
  <ProviderCard
    {provider}
    sessionId={session?.id}
    inUse={inUse || ''}
    {use}
    onsaved={() => check(false)}
  />
{/snippet}

<div class="setup">
  {#if !keysOnly}
    <div class="way row">
      <div class="grow">
        <h3>{t.firstRun.local}</h3>
        <p class="dim">{t.firstRun.localText}</p>
      </div>
      <button class="button" onclick={() => services.openScreen('setup')}>
        {t.firstRun.setUp}
      </button>
    </div>
    <div class="way row">
      <div class="grow">
        <h3>{t.firstRun.server}</h3>
        <p class="dim">{t.endpoints.meaning}</p>
      </div>
      <button class="button" aria-expanded={isAdding} onclick={() => (isAdding = !isAdding)}>
        {t.endpoints.add}
      </button>
    </div>
    {#if isAdding}<AddEndpoint {session} {onadded} onclose={() => (isAdding = false)} />{/if}
  {/if}
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  {#each providers?.filter(({ isListed }) => !isListed) ?? [] as provider (provider.name)}
    {@render card(provider)}
  {/each}
  {#if listed.length > 0}
    <div class="more row" role="group" aria-label={t.setup.more}>
      <p class="dim">{t.setup.more}</p>
      {#each listed as { name } (name)}
        <button
          class="button"
          aria-expanded={opened === name}
          onclick={() => (opened = opened === name ? undefined : name)}
        >
          {t.setup.providers[name]}
        </button>
      {/each}
    </div>
    {#each listed.filter(({ name }) => name === opened) as provider (provider.name)}
      <div {@attach (element) => element.querySelector('input')?.focus()}>
        {@render card(provider)}
      </div>
    {/each}
  {/if}

  <footer class="row">
    <p class="dim grow">{providers ? t.setup.keysAreKept : t.common.loading}</p>
    <button class="button" disabled={checking} onclick={() => check(true)}>
      {t.setup.checkAgain}
    </button>
  </footer>
</div>

<style>
  .setup {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  .way {
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  .way .button {
    flex: none;
  }
  .more {
    flex-wrap: wrap;
    gap: 6px;
  }
  .more [aria-expanded='true'] {
    border-color: var(--accent);
  }
  .more p,
  .way p,
  footer p {
    font-size: 12px;
  }
</style>
