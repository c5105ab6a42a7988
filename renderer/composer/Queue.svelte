<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import X from '@lucide/svelte/icons/x';
  import type { Draft, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import { nameOf } from '../sharing/people';
  import { useServices } from '../ui/services';

  const { current, onedit }: { current: SessionState; onedit: (message: Draft) => void } = $props();
  const { backend, toasts } = useServices();
  const take = (messageId: string) =>
    backend.call('queue/take', { sessionId: current.id, messageId });
</script>

{#if current.queue.length > 0}
  <ul aria-label={t.composer.queued}>
    {#each current.queue as { id, text, imageCount, author } (id)}
      <li class="row">
        <span class="pill">{t.composer.queued}</span>
        {#if author}<span class="dim">{nameOf(author, backend)}</span>{/if}
        <span class="clip grow">{text.slice(0, 300)}</span>
        {#if imageCount > 0}<span class="dim">{t.composer.images(imageCount)}</span>{/if}
        {#if !backend.guest || (author === backend.author && backend.may('queue/take'))}<button
            class="icon-button"
            aria-label={t.composer.editQueued}
            title={t.composer.editQueued}
            onclick={() => take(id).then(onedit, toasts.report)}
          >
            <Pencil size={13} />
          </button>
          <button
            class="icon-button"
            aria-label={t.composer.dropQueued}
            title={t.composer.dropQueued}
            onclick={() => take(id).catch(toasts.report)}
          >
            <X size={14} />
          </button>{/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    max-height: 20vh;
    margin: 0;
    padding: 0;
    overflow-y: auto;
  }
  .pill {
    flex: none;
  }
</style>
