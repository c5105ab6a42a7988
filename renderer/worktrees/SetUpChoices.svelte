<!-- In "New agent": what will run in the new worktree, and what can be copied into it. -->
<script lang="ts">
  import { t } from '../locale';
  import type { SetUpForm } from './set-up-form.svelte';

  const { form, branch }: { form: SetUpForm; branch: string | undefined } = $props();
  const words = t.newAgent.setUp;
  const { view } = $derived(form);

  $effect(() => void form.load(branch));
</script>

{#if view && (view.setup || view.installs.length > 0 || view.localSettings.length > 0)}
  <div class="set-up" role="group" aria-label={words.title}>
    <p class="dim small">{words.title}</p>
    {#if view.setup}
      <p>{words.runs} <code>{view.setup}</code></p>
    {:else if view.installs.length > 0}
      <label>
        <input type="checkbox" bind:checked={form.installs} />
        {view.isConfined ? words.install : words.installUnconfined}
      </label>
      <ul class={{ dim: !form.installs }}>
        {#each view.installs as { source, command, problem } (source)}
          <li>
            {#if problem}
              <span class="lack">{problem}</span>
            {:else}
              <code>{command}</code> <span class="dim">{words.from(source)}</span>
            {/if}
          </li>
        {/each}
      </ul>
    {/if}
    {#each view.localSettings as { path, isFixed } (path)}
      <label title={isFixed ? words.fixed : undefined}>
        <input
          type="checkbox"
          disabled={isFixed}
          bind:checked={() => form.copies(path), (wanted) => form.setCopies(path, wanted)}
        />
        {words.copy(path)}
      </label>
    {/each}
  </div>
{/if}

<style>
  .set-up {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    overflow-wrap: anywhere;
  }
  label {
    display: flex;
    align-items: baseline;
    gap: 8px;
  }
  input {
    flex: none;
    margin: 0;
    translate: 0 2px;
  }
  ul {
    display: grid;
    gap: 2px;
    margin: 0 0 2px 21px;
    padding: 0;
    list-style: none;
  }
  ul,
  .small {
    font-size: 12px;
  }
  .lack {
    color: var(--needs-you);
  }
</style>
