<!-- What a view shows while it is loading, empty or broken. -->
<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    text?: string;
    kind?: 'empty' | 'loading' | 'error';
    children?: Snippet;
  }

  const { title, text, kind = 'empty', children }: Props = $props();
</script>

<div class="placeholder {kind}" role={kind === 'error' ? 'alert' : undefined}>
  {#if kind === 'loading'}<LoaderCircle size={18} class="spin" />{/if}
  <h2>{title}</h2>
  {#if text}<p class="dim">{text}</p>{/if}
  {#if children}<div class="actions">{@render children()}</div>{/if}
</div>

<style>
  .placeholder {
    display: grid;
    flex: 1;
    place-content: center;
    justify-items: center;
    gap: 6px;
    padding: 24px;
    text-align: center;
    overflow-wrap: anywhere;
  }
  p {
    max-width: 46ch;
  }
  .actions {
    margin-top: 8px;
  }
  .error h2 {
    color: var(--failed);
  }
  /* Most loads are over before they are worth a word. */
  .loading {
    color: var(--dim);
    animation: appear 0s 300ms backwards;
  }
  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
