<script lang="ts">
  import type { AgentQuestion } from '../backend/contract';
  import { useServices } from '../ui/services';

  const { sessionId, question }: { sessionId: string; question: AgentQuestion } = $props();
  const { backend, toasts } = useServices();
  const MOST_OPTIONS = 4;
  const { text, options, multiple, asker } = $derived(question);
  const isQuick = $derived(
    backend.may('agentQuestion/answer') && !multiple && options.length <= MOST_OPTIONS,
  );

  function answer({ detail: clicks }: MouseEvent, option: string) {
    // The second click of a double one would answer whatever has taken this question's place.
    if (clicks > 1) return;
    backend
      .call('agentQuestion/answer', { sessionId, questionId: question.id, text: option })
      .catch(toasts.report);
  }
</script>

<p title={text}>
  {#if asker}<span class="dim">{asker.name}:</span>{/if}
  {text}
</p>
{#each isQuick ? options : [] as option (option)}
  <button onclick={(event) => answer(event, option)}>{option}</button>
{/each}

<style>
  p {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 5;
    line-clamp: 5;
  }
  button {
    position: relative;
    padding: 4px 9px;
    border: 1px solid var(--line);
    border-radius: 6px;
    text-align: left;
    overflow-wrap: anywhere;
  }
  button:hover {
    background: var(--hover);
  }
</style>
