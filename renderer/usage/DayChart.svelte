<script lang="ts">
  import type { Totals, UsageReport } from '../backend/contract';
  import { t } from '../locale';
  import { shortCount } from '../ui/format';
  import { cacheHitsOf, costOf, tokensOf } from './totals';

  const { days, measure }: { days: UsageReport['days']; measure: 'cost' | 'tokens' } = $props();
  let pointedAt = $state<string>();
  const size = (day: Totals) => (measure === 'cost' ? day.knownCost : tokensOf(day));
  const largest = $derived(Math.max(...days.map(size)));
  const pointed = $derived(days.find(({ day }) => day === pointedAt));
  const height = (amount: number) => `${(100 * amount) / (largest || 1)}%`;
  const legend = $derived.by(() => {
    if (measure === 'tokens') return ['cached', 'fresh', 'output'] as const;
    return days.some((day) => day.unpriced > 0) ? (['unpriced'] as const) : [];
  });

  function partsOf({ input, cacheRead, cacheWrite, output, knownCost }: Totals) {
    if (measure === 'cost') return { cost: knownCost };
    return { cached: cacheRead, fresh: input + cacheWrite, output };
  }

  function describe(day: UsageReport['days'][number]) {
    const tokens = shortCount(tokensOf(day));
    return t.usage.dayFigures(t.usage.date(day.day), costOf(day), tokens, cacheHitsOf(day));
  }
</script>

<figure>
  <figcaption class="row dim">
    <span class="clip grow">
      {#if pointed}
        {describe(pointed)}
      {:else if largest > 0}
        {t.usage.peak(measure === 'cost' ? t.usage.dollars(largest) : shortCount(largest))}
      {/if}
    </span>
    {#each legend as kind (kind)}
      <span class="row key"><i class={kind}></i>{t.usage.kinds[kind]}</span>
    {/each}
  </figcaption>
  <div class={['bars', { dense: days.length > 100 }]}>
    {#each days as day (day.day)}
      <div
        class="day"
        role="img"
        aria-label={describe(day)}
        aria-hidden={day.requests === 0}
        onpointerenter={() => (pointedAt = day.day)}
        onpointerleave={() => (pointedAt = undefined)}
      >
        {#each Object.entries(partsOf(day)) as [kind, amount] (kind)}
          {#if amount > 0}<i class={kind} style:height={height(amount)}></i>{/if}
        {/each}
        {#if measure === 'cost' && day.unpriced > 0}<i class="unpriced"></i>{/if}
      </div>
    {/each}
  </div>
  <div class="row dim axis">
    <span class="grow">{t.usage.date(days[0]?.day ?? '')}</span>{t.usage.today}
  </div>
</figure>

<style>
  figure {
    margin: 0;
    font-size: 12px;
  }
  figcaption {
    height: 22px;
  }
  .key {
    flex: none;
    gap: 4px;
  }
  .key i {
    width: 9px;
    height: 9px;
  }
  .bars {
    display: flex;
    gap: 2px;
    height: 120px;
    padding-top: 10px;
    border-bottom: 1px solid var(--strong-line);
  }
  .dense {
    gap: 0;
  }
  .day {
    display: flex;
    flex: 1;
    flex-direction: column-reverse;
    min-width: 0;
  }
  .day:hover {
    background: var(--hover);
  }
  i {
    flex: none;
    min-height: 1px;
  }
  .cost,
  .cached {
    background: var(--accent);
  }
  .fresh {
    background: var(--working);
  }
  .output {
    background: var(--keyword);
  }
  .unpriced {
    height: 8px;
    background: repeating-linear-gradient(45deg, var(--needs-you) 0 2px, transparent 2px 4px);
  }
</style>
