<!-- Something that a plugin asks the user. -->
<script lang="ts">
  import type { SessionState } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';

  interface Props {
    sessionId: string;
    question: SessionState['questions'][number];
    onanswer: () => void;
  }

  const { sessionId, question, onanswer }: Props = $props();
  const { backend, draftOf, toasts } = useServices();
  const { replies } = $derived(draftOf(sessionId));
  const reply = $derived(replies.to(question.id));
  const isSecret = $derived(question.type === 'input' && question.secret);
  /** Held here alone, so that it is neither stored nor moved to the composer. */
  let secret = $state<string>();
  const initial = $derived(
    question.type === 'input' || question.type === 'editor' ? (question.initial ?? '') : '',
  );
  const value = $derived(secret ?? reply.text ?? initial);
  const ticked = $derived(
    question.type === 'multiSelect' ? (reply.ticked ?? question.initial ?? []) : [],
  );
  let form: HTMLFormElement;

  export function focus() {
    form.querySelector<HTMLElement>('input, textarea, button')?.focus();
  }

  function type(text: string) {
    if (isSecret) secret = text;
    else replies.change(question.id, { text: text === initial ? undefined : text });
  }

  function tick(option: string, isOn: boolean) {
    const others = ticked.filter((each) => each !== option);
    replies.change(question.id, { ticked: isOn ? [...others, option] : others });
  }

  function answer(given: string | string[] | undefined) {
    const params = { sessionId, questionId: question.id, answer: given };
    replies
      .send(question.id, backend.call('question/answer', params))
      .then(onanswer, toasts.report);
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (question.type === 'multiSelect') answer(ticked);
    else answer(question.type === 'confirm' ? 'yes' : value);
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
  {:else if question.type === 'multiSelect'}
    <div class="options" role="group" aria-label={question.title}>
      {#each question.options as option, index (index)}
        <label class="option tickable">
          <input
            type="checkbox"
            bind:checked={() => ticked.includes(option.value), (isOn) => tick(option.value, isOn)}
          />
          <span>{option.label ?? option.value}</span>
          {#if option.description}<span class="dim">{option.description}</span>{/if}
        </label>
      {/each}
    </div>
  {:else if question.type === 'input'}
    <input
      class="field"
      type={question.secret ? 'password' : 'text'}
      aria-label={question.title}
      placeholder={question.placeholder}
      autocomplete="off"
      bind:value={() => value, type}
    />
  {:else if question.type === 'editor'}
    <textarea class="field" rows="10" aria-label={question.title} bind:value={() => value, type}
    ></textarea>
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
    {#if question.type === 'multiSelect'}
      <span class="dim" role="status">
        {t.question.ticked(ticked.length, question.options.length)}
      </span>
    {/if}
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
  .options {
    display: grid;
    gap: 4px;
    max-height: 30vh;
    overflow-y: auto;
  }
  .tickable {
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    column-gap: 6px;
    border-radius: 6px;
    overflow-wrap: anywhere;
    cursor: pointer;
  }
  .tickable .dim {
    grid-column: 2;
  }
  .option:hover {
    background: var(--hover);
  }
</style>
