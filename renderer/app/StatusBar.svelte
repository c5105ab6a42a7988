<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { SessionState, SessionSummary } from '../backend/contract';
  import type { Card } from '../board/board.svelte';
  import { useAgents } from '../board/context';
  import { t } from '../locale';
  import type { ProtectionView } from '../protection/protection.svelte';
  import ProtectionStatus from '../protection/ProtectionStatus.svelte';
  import ServerCount from '../settings/ServerCount.svelte';
  import { shortCount } from '../ui/format';
  import { useServices } from '../ui/services';

  interface Props {
    current: SessionState | undefined;
    summary: SessionSummary | undefined;
    protection: ProtectionView;
    onprotection: (dialog: 'trust' | 'sandbox') => void;
    onservers: () => void;
    /** The cards of all machines. */
    cards: Card[];
    /** What stands first in the bar. */
    children: Snippet;
    last: Snippet;
  }

  const { current, summary, protection, onprotection, onservers, cards, children, last }: Props =
    $props();
  const services = useServices();
  const { shell, toasts } = services;
  const { figures } = useAgents();
  const working = $derived(cards.filter(({ column }) => column === 'working').length);
  const cost = $derived(summary?.hasStarted && figures.of(summary)?.cost);
  const NEARLY_FULL_PERCENT = 80;
  const percent = (part: number, whole: number) => Math.round((100 * part) / whole);

  function copy(id: string) {
    shell.copy(id).then(() => toasts.note(t.common.copied), toasts.report);
  }
</script>

<footer class="row dim" data-actions>
  {@render children()}
  {#if current}
    {const { id, contextTokens, contextWindow, usage } = $derived(current)}
    {const input = $derived(usage.input + usage.cacheRead + usage.cacheWrite)}
    {#if contextWindow}
      {const used = $derived(percent(contextTokens, contextWindow))}
      {const words = $derived(
        t.statusBar.context(shortCount(contextTokens), shortCount(contextWindow), used),
      )}
      <span class={['clip minor', { full: used >= NEARLY_FULL_PERCENT }]}>{words}</span>
      <span class={['brief', { full: used >= NEARLY_FULL_PERCENT }]} title={words}>{used}%</span>
    {/if}
    <button class="clip minor" title={t.usage.show} onclick={() => services.openScreen('usage')}>
      {t.statusBar.tokens(shortCount(input), shortCount(usage.output))}
      {usage.cacheRead > 0 ? t.statusBar.cached(percent(usage.cacheRead, input)) : ''}
      {cost === null ? `· ${t.usage.costUnknown}` : cost ? `· ${t.board.cost(cost)}` : ''}
    </button>
    <span class="grow"></span>
    {#if current.isCoordinator}
      <span class="coordinator" title={t.teams.coordinatorHint}>{t.teams.coordinator}</span>
    {/if}
    {#each current.statusItems as item, index (index)}<span class="clip">{item}</span>{/each}
    <ProtectionStatus {protection} isHosted={current.hosted !== null} onopen={onprotection} />
    <ServerCount sessionId={id} onclick={onservers} />
    <button class="clip minor" title={t.statusBar.copyId} onclick={() => copy(id)}>
      {t.statusBar.session(id.slice(0, 8))}
    </button>
  {:else if cards.length > 0}
    {t.board.total(cards.length, working)}
  {/if}
  {#if !current}<span class="grow"></span>{/if}
  {@render last()}
</footer>

<style>
  footer {
    flex: none;
    gap: 18px;
    height: 26px;
    padding: 0 14px;
    border-top: 1px solid var(--line);
    background: var(--sidebar);
    font-size: 12px;
    white-space: nowrap;
  }
  .brief {
    display: none;
  }
  /* /status and /usage have them. */
  @media (width < 560px) {
    footer {
      gap: 12px;
    }
    .brief {
      display: inline;
    }
    .minor {
      display: none;
    }
  }
  .coordinator {
    color: var(--accent);
  }
  .full {
    color: var(--needs-you);
  }
</style>
