<!-- What an agent asks with `ask_user`. -->
<script lang="ts">
  import type { AgentQuestion } from '../backend/contract';
  import { t } from '../locale';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import Markdown from './Markdown.svelte';

  interface Props {
    sessionId: string;
    question: AgentQuestion;
    onanswer: () => void;
  }

  const { sessionId, question, onanswer }: Props = $props();
  const { backend, draftOf, toasts } = useServices();
  const mayAnswer = backend.may('agentQuestion/answer');
  const MOST_KEYS = 9;
  const { replies } = $derived(draftOf(sessionId));
  const { id, options, multiple, asker } = $derived(question);
  const { text: typed = '', ticked = [] } = $derived(replies.to(id));
  const title = $derived(asker ? t.question.askedBy(asker.name) : t.question.asked);

  /** What was typed goes along with what was chosen. */
  const answerWith = (chosen: string[]) =>
    [...options.filter((option) => chosen.includes(option)), typed.trim()].join('\n').trim();

  function send(text: string | undefined) {
    if (text === '') return;
    const delivery = backend.call('agentQuestion/answer', { sessionId, questionId: id, text });
    // Words that a skip leaves unsent go to the composer.
    (text === undefined ? delivery : replies.send(id, delivery)).catch(toasts.report);
    onanswer();
  }

  function choose(option: string) {
    if (!multiple) return send(answerWith([option]));
    const others = ticked.filter((each) => each !== option);
    replies.change(id, { ticked: ticked.includes(option) ? others : [...others, option] });
  }

  function onkeydown(event: KeyboardEvent) {
    const { key, target, currentTarget, repeat, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (!mayAnswer || isComposing(event) || repeat || ctrlKey || metaKey || altKey) return;
    const isTyping = target instanceof HTMLTextAreaElement;
    const option = isTyping ? undefined : options[Number(key) - 1];
    const sends = key === 'Enter' && !shiftKey && (isTyping || target === currentTarget);
    if (option !== undefined) choose(option);
    else if (sends) send(answerWith(ticked));
    else return;
    event.preventDefault();
  }
</script>

<div class="card" role="alertdialog" tabindex="0" aria-label={title} {onkeydown}>
  <h3>{title}</h3>
  <Markdown text={question.text} />
  {#each options as option, index (option)}
    {#if multiple}
      <label class="option row">
        <input
          type="checkbox"
          disabled={!mayAnswer}
          bind:checked={() => ticked.includes(option), () => choose(option)}
        />
        {@render label(option, index)}
      </label>
    {:else}
      <!-- The second click of a double one would answer whatever has taken this question's place. -->
      <button
        class="option row"
        disabled={!mayAnswer}
        onclick={({ detail: clicks }) => clicks > 1 || choose(option)}
      >
        {@render label(option, index)}
      </button>
    {/if}
  {/each}
  {#if mayAnswer}
    <textarea
      class="field"
      rows="2"
      aria-label={t.question.ownAnswer}
      placeholder={t.question.ownAnswer}
      bind:value={() => typed, (text) => replies.change(id, { text })}></textarea>
    <footer class="row">
      <button
        class="button primary"
        disabled={answerWith(ticked) === ''}
        onclick={() => send(answerWith(ticked))}
      >
        {t.question.answer}
      </button>
      <button class="button" onclick={() => send(undefined)}>{t.question.skip}</button>
    </footer>
  {:else}
    <p class="dim">{t.guest.awaitsAnswer}</p>
  {/if}
</div>

{#snippet label(option: string, index: number)}
  <span class="grow">{option}</span>
  {#if mayAnswer && index < MOST_KEYS}<kbd aria-hidden="true">{index + 1}</kbd>{/if}
{/snippet}

<style>
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 7px;
    padding: 11px 13px 13px;
    border: 1px solid color-mix(in srgb, var(--needs-you) 60%, transparent);
    border-radius: 8px;
    background: var(--raised);
    outline-color: var(--needs-you);
  }
  h3 {
    color: var(--needs-you);
  }
  .option {
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: 6px;
    text-align: left;
    overflow-wrap: anywhere;
    cursor: pointer;
  }
  .option:hover {
    background: var(--hover);
  }
  textarea {
    resize: vertical;
  }
  footer {
    flex-wrap: wrap;
  }
</style>
