<script lang="ts">
  import type { ProviderStatus } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';

  interface Props {
    /** A built-in one that has no address yet. */
    provider: ProviderStatus;
    title: string;
    onconnected: () => Promise<void>;
  }

  const { provider, title, onconnected }: Props = $props();
  const { backend } = useServices();
  const form = new Submission();
  let address = $derived(provider.baseUrl ?? '');
  let key = $state('');

  async function connect() {
    const { name, service } = provider;
    await backend.call('endpoint/add', { name, service, address, key });
    await onconnected();
  }
</script>

<form class="row" onsubmit={form.of(connect)}>
  <input
    class="field grow"
    required
    spellcheck="false"
    aria-label={t.setup.addressOf(title)}
    placeholder={t.setup.addressHints[provider.name]}
    bind:value={address}
  />
  <input
    class="field grow"
    type="password"
    autocomplete="off"
    aria-label={t.setup.keyOf(title)}
    placeholder={provider.keyName ? t.setup.pasteKey : t.endpoints.keyHint}
    bind:value={key}
  />
  <button class="button" disabled={form.busy}>{t.setup.connect}</button>
</form>
{#if form.problem}<p class="problem" role="alert">{form.problem}</p>{/if}

<style>
  form {
    flex-wrap: wrap;
  }
  input {
    min-width: 200px;
  }
  p {
    font-size: 12px;
    overflow-wrap: anywhere;
  }
</style>
