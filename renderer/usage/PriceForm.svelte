<!-- Asks for the price of a model that has none. -->
<script lang="ts">
  import { useAgents } from '../board/context';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';
  import AmountField from './AmountField.svelte';

  const { model, onsaved }: { model: string; onsaved: () => Promise<void> } = $props();
  const { backend } = useServices();
  const { figures } = useAgents();
  const form = new Submission();
  let open = $state(false);
  let input = $state<number | null>(null);
  let output = $state<number | null>(null);
  let cacheRead = $state<number | null>(null);

  async function save() {
    if (input === null || output === null) return;
    const price = { input, output, cacheRead: cacheRead ?? undefined };
    await backend.call('usage/savePrice', { model, price });
    figures.reprice();
    await onsaved();
  }
</script>

<form aria-label={t.usage.priceOf(model)} onsubmit={form.of(save)}>
  <div class="row">
    <p class="dim grow">{open ? t.usage.priceUnit(model) : t.usage.noPrice(model)}</p>
    {#if !open}
      <button class="button" type="button" onclick={() => (open = true)}>{t.usage.setPrice}</button>
    {/if}
  </div>
  {#if open}
    <div class="row fields">
      <AmountField label={t.usage.prices.input} required bind:value={input} />
      <AmountField label={t.usage.prices.output} required bind:value={output} />
      <AmountField label={t.usage.prices.cacheRead} bind:value={cacheRead} />
      <button class="button" disabled={form.busy}>{t.common.save}</button>
    </div>
  {/if}
  {#if form.problem}<p class="problem" role="alert">{form.problem}</p>{/if}
</form>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }
  .fields {
    flex-wrap: wrap;
    gap: 8px 14px;
  }
  p {
    font-size: 12px;
    overflow-wrap: anywhere;
  }
</style>
