<!-- What "Always" will add, and the means to change that first. -->
<script lang="ts">
  import { tick } from 'svelte';
  import type { Approval } from '../backend/contract';
  import { t } from '../locale';
  import { revealHidden } from '../ui/format';
  import Segments from '../ui/Segments.svelte';

  interface Props {
    approval: Approval;
    /** One rule a line, once the user has taken them in hand. */
    edited: string | undefined;
    scope: 'session' | 'project';
  }

  let { approval, edited = $bindable(), scope = $bindable() }: Props = $props();
  const { rules, widerRules, kind, summary } = $derived(approval);
  const shown = $derived(kind === 'network' ? [summary] : rules);

  let field = $state<HTMLTextAreaElement>();

  async function widen() {
    edited = widerRules.join('\n');
    await tick();
    field?.focus();
  }

  function undo() {
    edited = undefined;
    if (rules.length === 0) scope = 'session';
  }
</script>

<div class="always row" role="group" aria-label={t.approval.alwaysAllows}>
  <span class="dim">{t.approval.alwaysAllows}</span>
  {#if edited !== undefined}
    <textarea
      class="field grow"
      rows={Math.min(edited.split('\n').length, 6)}
      spellcheck="false"
      aria-label={t.approval.rules}
      bind:this={field}
      bind:value={edited}></textarea>
    <button class="link" onclick={undo}>{t.approval.narrow}</button>
  {:else}
    {#each shown as rule (rule)}
      <code>{revealHidden(rule)}</code>
    {:else}
      <span class="dim">{t.approval.thisCall}</span>
    {/each}
    {#if widerRules.length > 0}
      <button class="link" onclick={widen}>
        {t.approval.widen}
      </button>
    {/if}
  {/if}
  {#if shown.length > 0 || edited !== undefined}
    <span class="scope">
      <Segments label={t.approval.scope} options={t.approval.scopes} bind:value={scope} />
    </span>
  {/if}
</div>

<style>
  .always {
    flex-wrap: wrap;
    gap: 5px 8px;
    font-size: 12px;
  }
  code {
    min-width: 0;
    padding: 1px 6px;
    border-radius: 4px;
    background: var(--hover);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  textarea {
    flex-basis: 180px;
    width: auto;
    padding: 2px 6px;
    font-family: var(--mono);
    font-size: 12px;
    resize: none;
  }
  .link {
    color: var(--dim);
    text-decoration: underline;
  }
  .link:hover {
    color: var(--text);
  }
  .scope {
    margin-inline-start: auto;
  }
</style>
