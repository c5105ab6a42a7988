<!-- Signing in with a ChatGPT plan, and out again. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import type { ProviderStatus } from '../backend/contract';
  import { t } from '../locale';
  import CopyButton from '../ui/CopyButton.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';
  import PlanQuota from './PlanQuota.svelte';

  const { provider, onchange }: { provider: ProviderStatus; onchange: () => Promise<void> } =
    $props();
  const { backend } = useServices();
  const form = new Submission();
  const mustSignIn = $derived(provider.state === 'needs_key' || provider.state === 'key_refused');
  let attempt = $state.raw<{ url: string; isListening: boolean }>();
  let address = $state('');

  async function start() {
    const started = (attempt = await backend.call('login/start', {}));
    address = '';
    void backend
      .call('login/wait', {})
      .then(onchange, (error: unknown) => {
        if (attempt === started) form.problem = messageOf(error);
      })
      .finally(() => {
        if (attempt === started) attempt = undefined;
      });
  }

  async function cancel() {
    attempt = undefined;
    await backend.call('login/cancel', {});
  }

  async function signOut() {
    await backend.call('login/logout', {});
    await onchange();
  }

  onDestroy(() => {
    if (attempt) void cancel().catch(() => undefined);
  });
</script>

{#if attempt}
  <div class="row">
    <a class="button primary" href={attempt.url} target="_blank" rel="noreferrer">
      {t.chatGpt.open}
    </a>
    <CopyButton text={attempt.url} />
    <p class="dim grow" role="status">{t.chatGpt.waiting}</p>
    <button class="button" onclick={form.of(cancel)}>{t.common.cancel}</button>
  </div>
  <p class="dim">{attempt.isListening ? t.chatGpt.pasteIfRemote : t.chatGpt.paste}</p>
  <form class="row" onsubmit={form.of(() => backend.call('login/paste', { address }))}>
    <input
      class="field grow"
      autocomplete="off"
      spellcheck="false"
      aria-label={t.chatGpt.address}
      placeholder="http://localhost:1455/auth/callback?code=…"
      bind:value={address}
    />
    <button class="button" disabled={form.busy || !address.trim()}>{t.chatGpt.finish}</button>
  </form>
{:else}
  {#if !mustSignIn}<PlanQuota />{/if}
  <div class="row">
    <p class="dim grow">{t.chatGpt.unofficial}</p>
    {#if provider.state !== 'needs_key'}
      <button class="button" disabled={form.busy} onclick={form.of(signOut)}>
        {t.chatGpt.signOut}
      </button>
    {/if}
    {#if mustSignIn}
      <button class="button" disabled={form.busy} onclick={form.of(start)}>
        {t.chatGpt.signIn}
      </button>
    {/if}
  </div>
{/if}
{#if form.problem}<p class="problem" role="alert">{form.problem}</p>{/if}

<style>
  p {
    font-size: 12px;
  }
  a {
    border-radius: 6px;
    text-decoration: none;
  }
</style>
