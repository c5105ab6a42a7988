<!-- Marks a command that no sandbox held. Where there is none, all have the mark, so it is quiet. -->
<script lang="ts">
  import ShieldOff from '@lucide/svelte/icons/shield-off';
  import { t } from '../locale';

  const { sandbox, brief = false }: { sandbox: 'outside' | 'none'; brief?: boolean } = $props();
  const label = $derived(t.tools.unconfined[sandbox]);
</script>

<span class={['mark', sandbox]} role="img" aria-label={label} title={label}>
  <ShieldOff size={12} />
  {#if sandbox === 'outside' && !brief}<span class="words">{label}</span>{/if}
</span>

<style>
  .mark {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    color: var(--dim);
    font-size: 12px;
  }
  .outside {
    color: var(--needs-you);
  }
  @media (width < 500px) {
    .words {
      display: none;
    }
  }
</style>
