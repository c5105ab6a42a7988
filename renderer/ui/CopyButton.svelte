<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import { t } from '../locale';
  import { useServices } from './services';

  const { text }: { text: string } = $props();
  const { shell, toasts } = useServices();
  let copied = $state(false);
  const label = $derived(copied ? t.common.copied : t.common.copy);

  function copy() {
    shell.copy(text).then(() => (copied = true), toasts.report);
  }
</script>

<button
  class="icon-button"
  aria-label={label}
  title={label}
  onclick={copy}
  onblur={() => (copied = false)}
  onmouseleave={() => (copied = false)}
>
  {#if copied}<Check size={14} />{:else}<Copy size={14} />{/if}
</button>
