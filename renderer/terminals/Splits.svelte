<!-- Parts that share a row or a column, with a divider between each two. -->
<script lang="ts" module>
  import { Stored } from '../ui/stored.svelte';

  const MOST_REMEMBERED = 50;
  const LEAST_SHARE = 0.1;
  /** By the name of the row or column: where each part but the last ends, as a share of the whole. */
  const moved = new Stored<Record<string, number[]>>('terminal.dividers', {});
</script>

<script lang="ts" generics="Part">
  import type { Snippet } from 'svelte';
  import { t } from '../locale';
  import Splitter from '../ui/Splitter.svelte';

  interface Props {
    name: string;
    parts: Map<string, Part>;
    stacked?: boolean;
    children: Snippet<[Part, string]>;
  }

  const { name, parts, stacked = false, children }: Props = $props();
  const ends = $derived.by(() => {
    const own = moved.value[name];
    if (own?.length === parts.size - 1) return own;
    return Array.from({ length: parts.size - 1 }, (_, index) => (index + 1) / parts.size);
  });

  function move(index: number, share: number) {
    const [least, most] = [
      (ends[index - 1] ?? 0) + LEAST_SHARE,
      (ends[index + 1] ?? 1) - LEAST_SHARE,
    ];
    if (least > most) return;
    const others = Object.entries(moved.value).filter(([each]) => each !== name);
    moved.value = {
      ...Object.fromEntries(others.slice(1 - MOST_REMEMBERED)),
      [name]: ends.with(index, Math.min(most, Math.max(least, share))),
    };
  }
</script>

<div class={{ stacked }}>
  {#each parts as [key, part], index (key)}
    {#if index > 0}
      <Splitter
        label={t.terminal.resize}
        {stacked}
        onmove={(_offset, share) => move(index - 1, share)}
      />
    {/if}
    <div class="stacked" style:flex={(ends[index] ?? 1) - (ends[index - 1] ?? 0)}>
      {@render children(part, key)}
    </div>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  .stacked {
    flex-direction: column;
  }
</style>
