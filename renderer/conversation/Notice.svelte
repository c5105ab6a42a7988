<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import OctagonX from '@lucide/svelte/icons/octagon-x';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';

  interface Props {
    level: 'info' | 'warning' | 'error';
    text: string;
    /** Buttons. */
    children?: Snippet;
  }

  const { level, text, children }: Props = $props();
  const Icon = $derived({ info: Info, warning: TriangleAlert, error: OctagonX }[level]);
</script>

<div class="notice {level}">
  <Icon size={14} />
  <p>{text}</p>
  <div class="row">{@render children?.()}</div>
</div>

<style>
  .notice {
    display: grid;
    grid-template-columns: 14px minmax(0, 1fr);
    column-gap: 8px;
    color: var(--dim);
  }
  .notice > :global(svg) {
    margin-top: 3px;
  }
  .warning {
    color: var(--needs-you);
  }
  .error {
    color: var(--failed);
  }
  p {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .row {
    grid-column: 2;
    flex-wrap: wrap;
    color: var(--text);
  }
  .row:has(:global(button)) {
    margin-top: 8px;
  }
</style>
