<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDot from '@lucide/svelte/icons/circle-dot';
  import type { SessionState } from '../backend/contract';
  import { t } from '../locale';

  const { items }: { items: SessionState['checklist'] } = $props();
  const ICONS = { pending: Circle, in_progress: CircleDot, completed: CircleCheck };
</script>

<ul>
  {#each items as { content, status }, index (index)}
    {const Icon = $derived(ICONS[status] ?? Circle)}
    <li class={status}>
      <Icon size={14} role="img" aria-label={t.checklist.statuses[status]} /><span>{content}</span>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    gap: 3px;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li {
    display: grid;
    grid-template-columns: 14px minmax(0, 1fr);
    gap: 8px;
    overflow-wrap: anywhere;
  }
  li :global(svg) {
    height: 1lh;
  }
  .in_progress {
    font-weight: 600;
  }
  .completed {
    color: var(--dim);
  }
  .completed span {
    text-decoration: line-through;
  }
</style>
