<script lang="ts">
  import type { MachineView } from '../backend/contract';
  import { t } from '../locale';

  interface Props {
    question: NonNullable<MachineView['question']>;
    /** No text gives up the login. */
    onanswer: (text?: string) => void;
  }

  const { question, onanswer }: Props = $props();
  let secret = $state('');
  const focus = (element: HTMLElement) => element.focus();

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    onanswer(question.kind === 'confirm' ? 'yes' : secret);
  }
</script>

<form {onsubmit}>
  <pre>{question.text}</pre>
  <div class="row">
    {#if question.kind === 'secret'}
      <input
        {@attach focus}
        class="field grow"
        type="password"
        autocomplete="off"
        maxlength="1000"
        aria-label={question.text}
        bind:value={secret}
      />
      <button class="button primary">{t.machines.logIn}</button>
      <button type="button" class="button" onclick={() => onanswer()}>{t.common.cancel}</button>
    {:else if question.kind === 'confirm'}
      <button class="button primary">{t.question.yes}</button>
      <!-- A second Enter must not accept a key that nobody has looked at. -->
      <button {@attach focus} type="button" class="button" onclick={() => onanswer('no')}>
        {t.question.no}
      </button>
    {:else}
      <button type="button" class="button" onclick={() => onanswer()}>{t.common.cancel}</button>
    {/if}
  </div>
</form>

<style>
  form {
    display: grid;
    gap: 8px;
    padding: 10px 12px;
    border: 1px solid var(--needs-you);
    border-radius: 8px;
  }
</style>
