<script lang="ts">
  import BadgeCheck from '@lucide/svelte/icons/badge-check';
  import type { ReviewState } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { nameOf, timeOf } from './people';

  const { sessionId, review }: { sessionId: string; review: ReviewState } = $props();
  const { backend, toasts } = useServices();
  const isSigned = $derived(
    review.signOffs.some(({ author, isStale }) => author === backend.author && !isStale),
  );

  function toggle() {
    backend.call('review/signOff', { sessionId, signed: !isSigned }).catch(toasts.report);
  }
</script>

{#if backend.guest && backend.may('review/signOff') && review.canMark}
  <button class="button" title={t.signOff.signHint} onclick={toggle}>
    {isSigned ? t.signOff.withdraw : t.signOff.sign}
  </button>
{/if}
{#each review.signOffs as { author, at, isStale } (author)}
  <span class={['pill', { fresh: !isStale }]} title={timeOf(at)}>
    <BadgeCheck size={13} />
    <span class="clip">{t.signOff[isStale ? 'stale' : 'by'](nameOf(author, backend))}</span>
  </span>
{/each}

<style>
  .fresh {
    color: var(--accent);
  }
</style>
