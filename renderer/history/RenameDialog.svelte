<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import { tick, untrack } from 'svelte';
  import type { SessionSummary } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import { Typed } from '../ui/typed.svelte';

  const { session, onclose }: { session: SessionSummary; onclose: () => void } = $props();
  const { backend } = useServices();
  const words = t.history.rename;
  const { id: sessionId, title: before } = untrack(() => session);
  const typed = new Typed(`title:${sessionId}`, before);
  const title = $derived(typed.value);
  let problem = $state('');
  let isAsking = $state(false);
  let field = $state<HTMLInputElement>();
  const report = (error: unknown) => void (problem = messageOf(error));

  async function selectTitle() {
    await tick();
    field?.focus();
    field?.select();
  }

  async function suggest() {
    const asItWas = title;
    [isAsking, problem] = [true, ''];
    const suggested = await backend.call('history/suggestTitle', { sessionId }).catch(report);
    isAsking = false;
    // What the user has typed meanwhile is theirs.
    if (suggested === undefined || title !== asItWas) return;
    typed.value = suggested;
    await selectTitle();
  }

  function finish() {
    typed.clear();
    onclose();
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (title === before) onclose();
    else backend.call('history/rename', { sessionId, title }).then(finish, report);
  }

  $effect(() => void selectTitle());
</script>

<Dialog title={words.title} {onclose}>
  <form {onsubmit}>
    <input
      class="field"
      aria-label={words.field}
      maxlength="200"
      bind:this={field}
      bind:value={typed.value}
    />
    <p class="dim">{words.hint}</p>
    {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
    <div class="row">
      <button type="button" class="button" disabled={isAsking} onclick={suggest}>
        <Sparkles size={14} />{isAsking ? words.suggesting : words.suggest}
      </button>
      <span class="grow"></span>
      <button type="button" class="button" onclick={finish}>{t.common.cancel}</button>
      <button class="button primary">{t.common.save}</button>
    </div>
  </form>
</Dialog>

<style>
  form {
    display: grid;
    gap: 8px;
  }
</style>
