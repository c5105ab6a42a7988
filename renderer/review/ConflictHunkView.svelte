<script lang="ts">
  import type { ConflictHunk } from '../backend/contract';
  import { t } from '../locale';
  import { revealHidden } from '../ui/format';
  import { highlightLines, languageOf } from '../ui/highlight.svelte';
  import type { OwnConflict } from './conflicts';

  interface Props {
    path: string;
    hunk: ConflictHunk;
    conflict: OwnConflict;
  }

  const { path, hunk, conflict }: Props = $props();
  const MOST_LINES = 200;
  const LONGEST_LINE = 2000;
  const [own, other] = $derived(conflict.own === 0 ? hunk.sides : hunk.sides.toReversed());

  function coloured(lines: string[]): string {
    const shown = lines.slice(0, MOST_LINES).map((it) => revealHidden(it.slice(0, LONGEST_LINE)));
    return `${highlightLines(shown, languageOf(path)).join('\n')}\n`;
  }
</script>

{#snippet code(lines: string[])}
  <!-- eslint-disable-next-line svelte/no-at-html-tags -- the highlighter escapes the text -->
  {#if lines.length > 0}<pre>{@html coloured(lines)}</pre>{/if}
  {#if lines.length > MOST_LINES}
    <p class="dim">{t.conflicts.moreLines(lines.length - MOST_LINES)}</p>
  {/if}
{/snippet}

{#snippet side(name: string, lines: string[] = [])}
  <div role="group" aria-label={name}>
    <p class="name clip">{name}</p>
    {@render code(lines)}
    {#if lines.length === 0}<p class="dim">{t.conflicts.nothing}</p>{/if}
  </div>
{/snippet}

<p class="place dim">{t.conflicts.near(hunk.line)}</p>
{@render code(hunk.before)}
<div class="sides">
  {@render side(t.conflicts.here, own)}
  {@render side(conflict.other, other)}
</div>
{@render code(hunk.after)}

<style>
  pre,
  p {
    padding: 2px 12px;
    font-size: 12px;
  }
  .place {
    text-align: center;
  }
  .sides {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
  .sides > * {
    --side: var(--accent);
    background: color-mix(in srgb, var(--side) 12%, transparent);
  }
  .sides > :last-child {
    --side: var(--needs-you);
  }
  .name {
    color: var(--side);
    font-weight: 600;
  }
</style>
