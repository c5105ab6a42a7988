<script lang="ts">
  import type { ProviderStatus } from '../backend/contract';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';

  interface Props {
    provider: ProviderStatus;
    sessionId: string | undefined;
    inUse: string;
    use: (model: string) => Promise<void>;
    onsaved: () => Promise<void>;
  }

  const { provider, sessionId, inUse, use, onsaved }: Props = $props();
  const { backend } = useServices();
  const name = $derived(t.setup.providers[provider.name] ?? provider.name);
  const ready = $derived(provider.state === 'ready');
  const full = (id: string) => `${provider.name}/${id}`;
  let picked = $derived(
    (provider.models.find(({ id }) => full(id) === inUse) ?? provider.models[0])?.id ?? '',
  );
  let address = $derived(provider.baseUrl ?? '');
  let key = $state('');
  let changingKey = $state(false);
  let busy = $state(false);
  let problem = $state('');

  const submitting = (work: () => Promise<unknown>) => async (event: Event) => {
    event.preventDefault();
    [busy, problem] = [true, ''];
    await work().catch((error: unknown) => (problem = messageOf(error)));
    busy = false;
  };

  async function saveKey() {
    await backend.call('provider/saveKey', { provider: provider.name, key, sessionId });
    [key, changingKey] = ['', false];
    await onsaved();
  }

  async function removeKey() {
    await backend.call('provider/removeKey', { provider: provider.name, sessionId });
    changingKey = false;
    await onsaved();
  }

  async function saveAddress() {
    await backend.call('provider/saveOllamaAddress', { address });
    await onsaved();
  }
</script>

<section aria-label={name}>
  <header class="row">
    <h3 class="grow clip">{name}</h3>
    <span class={['pill', { ready }]}>{t.setup.states[provider.state]}</span>
  </header>

  {#if provider.models.length > 0}
    <form class="row" onsubmit={submitting(() => use(full(picked)))}>
      <select class="field grow" aria-label={t.setup.modelOf(name)} bind:value={picked}>
        {#each provider.models as { id, tools }, index (index)}
          <option value={id}>{tools === false ? t.setup.noTools(id) : id}</option>
        {/each}
      </select>
      <button class="button" disabled={busy || full(picked) === inUse}>
        {full(picked) === inUse ? t.setup.inUse : t.setup.use}
      </button>
    </form>
  {:else if ready && provider.api === 'ollama'}
    <p class="dim">{t.setup.noLocalModels}</p>
  {/if}

  {#if provider.keyName && (!ready || changingKey)}
    <form class="row" onsubmit={submitting(saveKey)}>
      <input
        class="field grow"
        type="password"
        autocomplete="off"
        aria-label={t.setup.keyOf(name)}
        placeholder={t.setup.keyPlaceholder(provider.keyName)}
        bind:value={key}
      />
      <button class="button" disabled={busy || !key.trim()}>{t.common.save}</button>
    </form>
  {:else if provider.name === 'ollama'}
    <form class="row" onsubmit={submitting(saveAddress)}>
      <input
        class="field grow"
        aria-label={t.setup.address}
        spellcheck="false"
        bind:value={address}
      />
      <button class="button" disabled={busy}>{t.setup.connect}</button>
    </form>
  {/if}

  {#if provider.keyName && (ready || provider.keySource)}
    {const { keySource } = $derived(provider)}
    <footer class="row dim">
      <p class="grow">{keySource ? t.setup.keySources[keySource] : ''}</p>
      {#if ready && !changingKey && keySource !== 'environment'}
        <button onclick={() => (changingKey = true)}>{t.setup.changeKey}</button>
      {/if}
      {#if keySource && keySource !== 'environment'}
        <button disabled={busy} onclick={submitting(removeKey)}>{t.setup.removeKey}</button>
      {/if}
    </footer>
  {/if}

  {#if problem}
    <p class="problem" role="alert">{problem}</p>
  {:else if provider.problem}
    <p class="dim">{provider.problem}</p>
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  footer {
    gap: 14px;
  }
  footer button,
  p {
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .ready {
    border-color: var(--accent);
    color: var(--accent);
  }
</style>
