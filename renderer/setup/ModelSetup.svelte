<script lang="ts">
  import { onMount } from 'svelte';
  import type { ProviderStatus, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import ProviderCard from './ProviderCard.svelte';

  const { session }: { session: SessionState | undefined } = $props();
  const { backend } = useServices();
  let providers = $state.raw<ProviderStatus[]>();
  let checking = $state(false);
  let problem = $state('');
  let savedModel = $state<string>();
  const inUse = $derived(session ? !session.modelProblem && session.model : savedModel);

  async function check(refresh: boolean) {
    checking = true;
    try {
      const all = await backend.call('provider/list', { sessionId: session?.id, refresh });
      const local = all.filter(({ api }) => api === 'ollama');
      // It shares OpenAI's key, so it has nothing to ask for.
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

  onMount(() => void check(true));
</script>

<div class="setup">
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  {#each providers ?? [] as provider (provider.name)}
    <ProviderCard
      {provider}
      sessionId={session?.id}
      inUse={inUse || ''}
      {use}
      onsaved={() => check(false)}
    />
  {/each}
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
  footer p {
    font-size: 12px;
  }
</style>
