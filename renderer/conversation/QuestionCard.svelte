<!-- Something that a plugin asks the user. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { SessionState } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';

  interface Props {
    sessionId: string;
    question: SessionState['questions'][number];
    onanswer: () => void;
  }

  const { sessionId, question, onanswer }: Props = $props();
  const { backend, toasts } = useServices();
  let value = $state(untrack(() => ('initial' in question && question.initial) || ''));

  let form: HTMLFormElement;

  export function focus() {
    form.querySelector<HTMLElement>('input, textarea, button')?.focus();
  }

  function answer(text: string | undefined) {
    const reply = { sessionId, questionId: question.id, answer: text };
    backend.call('question/answer', reply).then(onanswer, toasts.report);
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    answer(question.type === 'confirm' ? 'yes' : value);
  }
</script>

<form bind:this={form} aria-label={question.title} {onsubmit}>
  <h3>{question.title}</h3>
  {#if question.text}<p class="dim">{question.text}</p>{/if}
  {#if question.type === 'select'}
    {#each question.options as option, index (index)}
      <button type="button" class="option" onclick={() => answer(option.value)}>
        {option.label ?? option.value}
        {#if option.description}<span class="dim">{option.description}</span>{/if}
      </button>
    {/each}
  {:else if question.type === 'input'}
    <input
      class="field"
      type={question.secret ? 'password' : 'text'}
      aria-label={question.title}
      placeholder={question.placeholder}
      bind:value
    />
  {:else if question.type === 'editor'}
    <textarea class="field" rows="10" aria-label={question.title} bind:value></textarea>
  {/if}
  <div class="row">
    {#if question.type !== 'select'}
      <button class="button primary">
        {question.type === 'confirm' ? t.question.yes : t.question.done}
      </button>
    {/if}
    <button type="button" class="button" onclick={() => answer(undefined)}>
      {question.type === 'confirm' ? t.question.no : t.common.cancel}
    </button>
  </div>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    max-height: 50vh;
    padding: 12px 14px;
    overflow-y: auto;
    border: 1px solid var(--needs-you);
    border-radius: 10px;
    background: var(--raised);
  }
  h3,
  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .option {
    display: grid;
    padding: 6px 10px;
    border: 1px solid var(--line);
    text-align: left;
  }
  .option:hover {
    background: var(--hover);
  }
</style>
