<script lang="ts">
  import { untrack } from 'svelte';
  import type { RepositoryFacts } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { Typed } from '../ui/typed.svelte';

  const { folder, facts }: { folder: string; facts: RepositoryFacts } = $props();
  const { backend, machine, toasts } = useServices();
  const KEYS = ['setup', 'run', 'check'] as const;
  let saved = $state.raw(untrack(() => facts.scripts));
  const edits = new Typed<Record<string, string>>(
    `scripts:${machine?.id ?? ''}:${untrack(() => folder)}`,
    {},
  );
  const typed = $derived({
    setup: saved.setup ?? '',
    run: saved.run ?? '',
    check: saved.check ?? '',
    ...edits.value,
  });
  const type = (key: string, text: string) => (edits.value = { ...edits.value, [key]: text });
  // Only changed fields are saved, so that the others go on following the project's settings.
  const changed = $derived(KEYS.filter((key) => typed[key].trim() !== (saved[key] ?? '')));

  async function save(event: SubmitEvent) {
    event.preventDefault();
    const scripts = Object.fromEntries(changed.map((key) => [key, typed[key].trim()]));
    await backend.call('worktree/saveScripts', { folder, ...scripts });
    saved = { ...saved, ...scripts };
    edits.clear();
    toasts.note(t.worktrees.saved);
  }
</script>

<form onsubmit={(event) => save(event).catch(toasts.report)}>
  {#each KEYS as key (key)}
    {const suggested = $derived(key === 'setup' ? undefined : facts.suggested[key])}
    <label for="script-{key}">{t.worktrees.scriptNames[key]}</label>
    <div class="row">
      <input
        id="script-{key}"
        class="field mono grow"
        spellcheck="false"
        placeholder={t.worktrees.scriptHints[key]}
        bind:value={() => typed[key], (text) => type(key, text)}
      />
      {#if suggested && !typed[key]}
        <button type="button" class="pill" onclick={() => type(key, suggested)}>
          <span class="clip">{t.worktrees.useSuggested(suggested)}</span>
        </button>
      {/if}
    </div>
  {/each}
  <button class="button" disabled={changed.length === 0}>{t.common.save}</button>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 6px 12px;
  }
  .pill {
    max-width: 45%;
  }
  .button {
    grid-column: 2;
    justify-self: end;
  }
</style>
