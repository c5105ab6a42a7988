<!-- What stands between the toolbar and the page: the agent's doings, blocked hosts, the page's dialog. -->
<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot';
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import { t } from '../locale';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import type { Preview } from './preview.svelte';

  const { preview }: { preview: Preview } = $props();
  const { toasts } = useServices();
  const { page, agents } = $derived(preview);
  const agent = $derived(agents.state?.agent);
  const dialog = $derived(page?.state?.dialog);
  const blocked = $derived((page && preview.site?.blocked) ?? []);
  let reply = $derived(dialog?.defaultValue ?? '');
  const offersChoice = $derived(
    preview.hasTwo && (preview.whose === 'agent' || !!agents.state?.url),
  );

  function answer(text?: string) {
    page?.backend.call('preview/answer', { ...page.at, text }).catch(toasts.report);
  }
</script>

{#if agent || offersChoice}
  <div class={['bar row', { acting: agent?.isActing }]}>
    {#if agent}<Bot size={14} aria-label={t.preview.agentDid} />{/if}
    <span class="mono clip grow" title={agent?.doing}>{agent?.doing}</span>
    {#if offersChoice}
      <Segments
        label={t.preview.whose}
        options={t.preview.pages}
        bind:value={() => preview.whose, (whose) => preview.turnTo(whose)}
      />
    {/if}
  </div>
{/if}
{#if page?.state?.isPointing}<p class="bar row acting" role="status">{t.preview.pointing}</p>{/if}
{#if blocked.length > 0}
  <div class="blocked" role="group" aria-label={t.preview.blockedHosts}>
    {#each blocked as host (host)}
      <div class="bar row">
        <ShieldAlert size={14} />
        <span class="clip grow" title={host}>{t.preview.blocked(host)}</span>
        <button class="pill" onclick={() => preview.allow(host, false).catch(toasts.report)}>
          {t.preview.allow}
        </button>
        <button
          class="pill"
          title={t.preview.alwaysMeans}
          onclick={() => preview.allow(host, true).catch(toasts.report)}
        >
          {t.preview.always}
        </button>
      </div>
    {/each}
  </div>
{/if}
{#if dialog}
  <form
    class="bar dialog"
    aria-label={t.preview.says}
    onsubmit={(event) => (event.preventDefault(), answer(reply))}
  >
    <p><span class="dim">{t.preview.says}</span> {dialog.message}</p>
    <div class="row">
      {#if dialog.type === 'prompt'}
        <input class="field grow" aria-label={dialog.message} bind:value={reply} />
      {/if}
      {#if dialog.type !== 'alert'}
        <button type="button" class="button" onclick={() => answer()}>{t.common.cancel}</button>
      {/if}
      <button class="button primary">{t.preview.ok}</button>
    </div>
  </form>
{/if}

<style>
  .bar {
    flex: none;
    min-height: 29px;
    padding: 0 8px 0 12px;
    border-bottom: 1px solid var(--line);
    color: var(--dim);
    font-size: 12px;
  }
  .acting {
    color: var(--working);
  }
  .blocked {
    flex: none;
    max-height: 102px;
    overflow-y: auto;
  }
  .blocked :global(svg) {
    color: var(--needs-you);
  }
  .pill {
    flex: none;
  }
  .dialog {
    padding-block: 8px;
    background: var(--raised);
    color: var(--text);
    font-size: inherit;
  }
  .dialog p {
    max-height: 120px;
    margin-bottom: 6px;
    overflow: auto;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .dialog .row {
    justify-content: end;
  }
</style>
