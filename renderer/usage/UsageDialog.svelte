<script lang="ts">
  import type { SessionState, UsageReport } from '../backend/contract';
  import PlanQuota from '../models/PlanQuota.svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf, shortCount } from '../ui/format';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import Breakdown from './Breakdown.svelte';
  import BudgetForm from './BudgetForm.svelte';
  import DayChart from './DayChart.svelte';
  import PriceForm from './PriceForm.svelte';
  import { cacheHitsOf, costOf, tokensOf } from './totals';

  const { session, onclose }: { session: SessionState | undefined; onclose: () => void } = $props();
  const { backend } = useServices();
  const DAYS = { today: 1, week: 7, month: 30, year: 365 };
  let period = $state<keyof typeof DAYS>('month');
  let chosenMeasure = $state<'cost' | 'tokens'>();
  let report = $state.raw<UsageReport>();
  let problem = $state('');
  let latestLoad = 0;
  const sessionId = $derived(session?.id);
  const tokensOut = $derived(session?.usage.output);
  // Local models cost nothing, which would make an empty chart.
  const measure = $derived(chosenMeasure ?? (report?.total.knownCost ? 'cost' : 'tokens'));

  async function load() {
    const number = ++latestLoad;
    try {
      const loaded = await backend.call('usage/report', { sessionId, days: DAYS[period] });
      if (number === latestLoad) [report, problem] = [loaded, ''];
    } catch (error) {
      problem = messageOf(error);
    }
  }

  $effect(() => {
    // Read again after each reply of the session behind the dialog.
    void tokensOut;
    void load();
  });
</script>

<Dialog title={t.usage.title} {onclose}>
  <div class="usage">
    <div class="row controls">
      <Segments label={t.usage.period} options={t.usage.periods} bind:value={period} />
      <Segments
        label={t.usage.measure}
        options={t.usage.measures}
        bind:value={() => measure, (chosen) => (chosenMeasure = chosen)}
      />
    </div>
    {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
    {#if report}
      {const { total, days, models, purposes, budget } = $derived(report)}
      {const today = $derived(days.at(-1) ?? total)}
      {#if total.requests === 0}
        <p class="dim empty">{t.usage.nothing}</p>
      {:else}
        <dl>
          <div>
            <dt>{t.usage.measures.cost}</dt>
            <dd>{costOf(total)}</dd>
          </div>
          <div>
            <dt>
              {budget.perDay ? t.usage.todayOf(t.usage.dollars(budget.perDay)) : t.usage.today}
            </dt>
            <dd class={{ over: budget.perDay && today.knownCost >= budget.perDay }}>
              {costOf(today)}
            </dd>
          </div>
          <div>
            <dt>{t.usage.measures.tokens}</dt>
            <dd>{shortCount(tokensOf(total))}</dd>
          </div>
          <div>
            <dt>{t.usage.cacheHits}</dt>
            <dd>{cacheHitsOf(total)}</dd>
          </div>
        </dl>
        {#if days.length > 1}<DayChart {days} {measure} />{/if}
        <Breakdown
          title={t.usage.models}
          rows={models.map((each) => ({ ...each, name: each.model }))}
          {measure}
        />
        {#each models.filter(({ cost }) => cost === null) as { model } (model)}
          <PriceForm {model} onsaved={load} />
        {/each}
        <Breakdown
          title={t.usage.purposes}
          rows={purposes.map((each) => ({ ...each, name: each.purpose }))}
          {measure}
        />
        {#if total.estimated > 0}<p class="dim note">{t.usage.estimated(total.estimated)}</p>{/if}
      {/if}
      <PlanQuota heading={t.chatGpt.title} />
      <BudgetForm {budget} onsaved={load} />
    {:else if !problem}
      <p class="dim empty">{t.common.loading}</p>
    {/if}
  </div>
</Dialog>

<style>
  .usage {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
  }
  .controls {
    flex-wrap: wrap;
    justify-content: space-between;
  }
  dl {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 8px 20px;
    margin: 0;
  }
  dt {
    color: var(--dim);
  }
  dd {
    margin: 0;
    font-size: 17px;
    font-weight: 600;
  }
  dt,
  .note {
    font-size: 12px;
  }
  .over {
    color: var(--needs-you);
  }
  .empty {
    padding: 28px 0;
    text-align: center;
  }
</style>
