<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { CommandOutput } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';
  import ImportRow from './ImportRow.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const { backend } = useServices();
  const words = t.importing;
  const KINDS = ['server', 'script', 'sessions'] as const;
  const form = new Submission();
  const declined = new SvelteSet<string>();
  let report = $state.raw<CommandOutput<'import/preview'>>();
  let isDone = $state(false);

  const offered = $derived(report?.items.filter(({ state }) => state === 'new') ?? []);
  const chosen = $derived(offered.map(({ id }) => id).filter((id) => !declined.has(id)));

  async function take() {
    report = await backend.call('import/run', { sessions: true, only: chosen });
    isDone = true;
  }

  backend.call('import/preview', { sessions: true }).then(
    (found) => (report = found),
    (error: unknown) => (form.problem = messageOf(error)),
  );
</script>

<Dialog title={words.title} width={640} {onclose}>
  <form onsubmit={form.of(take)} aria-busy={form.busy}>
    {#if !report}
      {#if !form.problem}<Placeholder kind="loading" title={words.looking} />{/if}
    {:else if report.items.length === 0}
      <Placeholder title={words.nothing} text={words.lookedFor} />
    {:else}
      <p role="status">{isDone ? words.done : words.lead}</p>
      {#each KINDS as kind (kind)}
        {const items = $derived(report.items.filter((item) => item.kind === kind))}
        {#if items.length > 0}
          <section>
            <h3>{words.kinds[kind]}</h3>
            <ul>
              {#each items as item (item.id)}
                <ImportRow
                  {item}
                  isChosen={!declined.has(item.id)}
                  disabled={form.busy}
                  onchoose={(isChosen) =>
                    isChosen ? declined.delete(item.id) : declined.add(item.id)}
                />
              {/each}
            </ul>
          </section>
        {/if}
      {/each}
    {/if}
    {#each report?.problems ?? [] as problem, index (index)}
      <p class="warning">{problem}</p>
    {/each}
    {#if report}<p class="dim">{words.inPlace}</p>{/if}
    {#if form.problem}<p class="problem" role="alert">{form.problem}</p>{/if}
    <footer class="row">
      <span class="grow dim">{offered.length > 0 && !isDone ? words.later : ''}</span>
      <button type="button" class="button" onclick={onclose}>
        {offered.length > 0 && !isDone ? words.notNow : t.common.close}
      </button>
      {#if offered.length > 0}
        <button class="button primary" disabled={form.busy || chosen.length === 0}>
          {form.busy ? words.working : words.take}
        </button>
      {/if}
    </footer>
  </form>
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  ul {
    margin: 4px 0 0;
    padding: 0;
    list-style: none;
  }
  .warning {
    color: var(--needs-you);
    overflow-wrap: anywhere;
  }
  footer {
    position: sticky;
    bottom: -16px;
    margin: 0 -18px -16px;
    padding: 12px 18px;
    border-top: 1px solid var(--line);
    background: var(--background);
  }
  button {
    flex: none;
  }
</style>
