<!-- A line of a settings page: what it is about on the left, and its controls on the right. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { useSearch } from './search';

  interface Props {
    label: string;
    hint?: string;
    /** The id of the field that the label is for. */
    id?: string;
    problem?: string;
    /** What else a search finds it by. */
    keywords?: (string | undefined)[];
    /** Puts the controls under the words, at full width. */
    stacked?: boolean;
    children: Snippet;
  }

  const { label, hint, id, problem, keywords = [], stacked = false, children }: Props = $props();
  const search = useSearch();
</script>

<div class={['setting', { stacked }]} hidden={!search.finds(label, hint, ...keywords)}>
  <div class="words">
    {#if id}<label for={id}>{label}</label>{:else}<h3>{label}</h3>{/if}
    {#if hint}<p class="dim" id={id && `${id}-hint`}>{hint}</p>{/if}
  </div>
  <div class="controls row">{@render children()}</div>
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
</div>

<style>
  .setting:not([hidden]) {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 16px;
    padding: 10px 0;
    border-bottom: 1px solid var(--line);
  }
  .setting:not(:has(~ :global(.setting:not([hidden])))) {
    border: 0;
  }
  .words {
    flex: 1 1 200px;
    min-width: 0;
  }
  label,
  h3 {
    font-weight: 500;
  }
  p {
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .controls {
    max-width: 100%;
  }
  .controls :global([role='switch']) {
    width: 16px;
    height: 16px;
  }
  .stacked .controls,
  .problem {
    flex-basis: 100%;
  }
</style>
