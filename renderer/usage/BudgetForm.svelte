<script lang="ts">
  import type { UsageReport } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';
  import AmountField from './AmountField.svelte';

  const { budget, onsaved }: { budget: UsageReport['budget']; onsaved: () => Promise<void> } =
    $props();
  const { backend } = useServices();
  const form = new Submission();
  // Apart, so that a new report with the same budget leaves what is being typed alone.
  const savedPerRun = $derived(budget.perRun);
  const savedPerDay = $derived(budget.perDay);
  let perRun = $derived(savedPerRun);
  let perDay = $derived(savedPerDay);
  const isChanged = $derived((perRun || null) !== savedPerRun || (perDay || null) !== savedPerDay);

  async function save() {
    await backend.call('usage/saveBudget', { perRun: perRun ?? 0, perDay: perDay ?? 0 });
    await onsaved();
    if (isChanged) form.problem = t.usage.budgetOverruled;
  }
</script>

<form aria-label={t.usage.budget} onsubmit={form.of(save)}>
  <h3>{t.usage.budget}</h3>
  <p class="dim">{t.usage.budgetMeaning}</p>
  <div class="row">
    <AmountField label={t.usage.perRun} placeholder={t.usage.noLimit} bind:value={perRun} />
    <AmountField label={t.usage.perDay} placeholder={t.usage.noLimit} bind:value={perDay} />
    <button class="button" disabled={form.busy || !isChanged}>{t.common.save}</button>
  </div>
  {#if form.problem}<p class="problem" role="alert">{form.problem}</p>{/if}
</form>

<style>
  form {
    display: grid;
    gap: 6px;
  }
  .row {
    flex-wrap: wrap;
    gap: 8px 14px;
  }
  p {
    font-size: 12px;
  }
</style>
