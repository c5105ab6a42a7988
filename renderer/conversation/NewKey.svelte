<!-- Replaces a key that was refused, and goes on with the turn. -->
<script lang="ts">
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';

  const { provider, sessionId }: { provider: string; sessionId: string } = $props();
  const { backend } = useServices();
  const form = new Submission();
  const label = $derived(t.conversation.newKey(t.setup.providers[provider] ?? provider));
  let key = $state('');

  async function replace() {
    await backend.call('provider/saveKey', { provider, key, sessionId });
    await backend.call('session/continue', { sessionId });
  }
</script>

<form class="row" onsubmit={form.of(replace)}>
  <input
    class="field"
    type="password"
    autocomplete="off"
    aria-label={label}
    placeholder={label}
    bind:value={key}
    oninput={() => (form.problem = '')}
  />
  <button class="button primary" disabled={form.busy || !key.trim()}>
    {t.conversation.saveKey}
  </button>
  {#if form.problem}<p class="problem" role="alert">{form.problem}</p>{/if}
</form>

<style>
  form,
  p {
    flex: 0 0 100%;
    flex-wrap: wrap;
    min-width: 0;
  }
  input {
    flex: 1 1 160px;
    width: 0;
    max-width: 360px;
  }
</style>
