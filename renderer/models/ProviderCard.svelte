<script lang="ts">
  import Star from '@lucide/svelte/icons/star';
  import type { ProviderStatus } from '../backend/contract';
  import { t } from '../locale';
  import { duration, shortCount } from '../ui/format';
  import Select from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';
  import ConnectForm from './ConnectForm.svelte';
  import SignIn from './SignIn.svelte';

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
    (provider.models.find(({ id }) => full(id) === inUse) ?? provider.models[0])?.id ??
      (inUse.startsWith(full('')) ? inUse.slice(full('').length) : ''),
  );
  let address = $derived(provider.baseUrl ?? '');
  let key = $state('');
  let changingKey = $state(false);
  let removing = $state(false);
  let tested = $state('');
  const form = new Submission();
  const isPlan = $derived(provider.kind === 'plan');
  const model = $derived(provider.models.find(({ id }) => id === picked));

  // An outcome holds for the model that was tried, and the provider as it stood.
  const tried = $derived(`${provider.state} ${picked}`);
  $effect(() => {
    void tried;
    [form.problem, tested] = ['', ''];
  });

  async function toggleFavourite() {
    const chosen = picked;
    await backend.call('model/favourite', { model: full(chosen), favourite: !model?.favourite });
    await onsaved();
    picked = chosen;
  }

  async function test() {
    const model = full(picked);
    tested = t.setup.testing(model);
    try {
      const { milliseconds } = await backend.call('model/test', { model, sessionId });
      tested = t.setup.answered(model, duration(milliseconds));
    } catch (error) {
      tested = '';
      throw error;
    }
  }

  async function removeEndpoint() {
    await backend.call('endpoint/remove', { name: provider.name });
    await onsaved();
  }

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
    <span class={['pill', { ready }]}>
      {(isPlan && t.chatGpt.states[provider.state]) || t.setup.states[provider.state]}
    </span>
  </header>

  {#if provider.models.length > 0}
    <form class="row" onsubmit={form.of(() => use(full(picked)))}>
      <Select
        class="field grow"
        style="min-width: 150px"
        aria-label={t.setup.modelOf(name)}
        choices={provider.models.map(({ id, tools }) => ({
          value: id,
          label: tools === false ? t.setup.noTools(id) : id,
        }))}
        bind:value={picked}
      />
      {#if model?.contextWindow}
        <p class="dim">{t.endpoints.window(shortCount(model.contextWindow))}</p>
      {/if}
      <button
        class="icon-button"
        type="button"
        aria-label={t.endpoints.favourite}
        title={t.endpoints.favourite}
        aria-pressed={model?.favourite === true}
        onclick={form.of(toggleFavourite)}
      >
        <Star size={14} fill={model?.favourite ? 'currentColor' : 'none'} />
      </button>
      <button
        class="button"
        type="button"
        title={t.setup.testHint}
        disabled={form.busy}
        onclick={form.of(test)}
      >
        {t.setup.test}
      </button>
      <button class="button" disabled={form.busy || full(picked) === inUse}>
        {full(picked) === inUse ? t.setup.inUse : t.setup.use}
      </button>
    </form>
  {:else if ready && provider.api === 'ollama'}
    <p class="dim">{t.setup.noLocalModels}</p>
  {:else if ready}
    <form class="row" onsubmit={form.of(() => use(full(picked.trim())))}>
      <input
        class="field grow"
        required
        spellcheck="false"
        aria-label={t.setup.modelOf(name)}
        placeholder={t.setup.unlisted}
        bind:value={picked}
      />
      <button class="button" disabled={form.busy || full(picked) === inUse}>
        {full(picked) === inUse ? t.setup.inUse : t.setup.use}
      </button>
    </form>
  {/if}

  {#if isPlan}
    <SignIn {provider} onchange={onsaved} />
  {:else if provider.state === 'needs_address'}
    <ConnectForm {provider} title={name} onconnected={onsaved} />
  {:else if provider.keyName && (!ready || changingKey)}
    <form class="row" onsubmit={form.of(saveKey)}>
      <input
        class="field grow"
        type="password"
        autocomplete="off"
        aria-label={t.setup.keyOf(name)}
        placeholder={t.setup.keyPlaceholder(provider.keyName)}
        bind:value={key}
      />
      <button class="button" disabled={form.busy || !key.trim()}>{t.common.save}</button>
    </form>
  {:else if provider.name === 'ollama'}
    <form class="row" onsubmit={form.of(saveAddress)}>
      <input
        class="field grow"
        aria-label={t.setup.addressOf(name)}
        spellcheck="false"
        bind:value={address}
      />
      <button class="button" disabled={form.busy}>{t.setup.connect}</button>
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
        <button disabled={form.busy} onclick={form.of(removeKey)}>{t.setup.removeKey}</button>
      {/if}
    </footer>
  {/if}

  {#if provider.kind === 'own'}
    <footer class="row dim">
      <p class="grow">{t.endpoints.apis[provider.api]} · {provider.baseUrl}</p>
      {#if removing}
        <button
          class="problem"
          onclick={form.of(removeEndpoint)}
          onblur={() => (removing = false)}
          {@attach (button) => button.focus()}
        >
          {t.endpoints.confirmRemoval}
        </button>
      {:else}
        <button onclick={() => (removing = true)}>{t.endpoints.remove}</button>
      {/if}
    </footer>
  {/if}

  {#if form.problem}
    <p class="problem" role="alert">{form.problem}</p>
  {:else if tested}
    <p class="dim" role="status">{tested}</p>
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
  form {
    flex-wrap: wrap;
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
