<script lang="ts">
  import type { RestoredFile, RestoreTarget } from '../backend/contract';
  import InlineDiff from '../changes/InlineDiff.svelte';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import { isBlocked } from './time-travel';

  interface Props {
    file: RestoredFile;
    request: { sessionId: string; target: RestoreTarget; withDoubtful: boolean };
    ticked: boolean;
    ontick: () => void;
  }

  const { file, request, ticked, ontick }: Props = $props();
  const { backend } = useServices();
  const { path, outcome, doubtful, permissions } = $derived(file);
  const blocked = $derived(isBlocked(file));
  let open = $state(false);
</script>

<li>
  <div class="row">
    <input
      type="checkbox"
      aria-label={path}
      checked={ticked && !blocked}
      disabled={blocked}
      onchange={ontick}
    />
    <button
      class="mono clip grow"
      aria-expanded={open}
      disabled={blocked}
      title={path}
      onclick={() => (open = !open)}
    >
      {path}
    </button>
    {#if permissions}<span class="outcome dim">{t.restore.permissions(permissions)}</span>{/if}
    {#if doubtful}<span class="pill">{t.restore.doubtful}</span>{/if}
    <span class={['outcome', blocked ? 'problem' : 'dim']}>{t.restore.outcomes[outcome]}</span>
  </div>
  {#if open && !blocked}
    {#await backend.call('restore/diff', { ...request, path }) then hunks}
      {#if hunks.length > 0}<InlineDiff {path} {hunks} />{:else}<p class="dim">
          {t.restore.noLines}
        </p>{/if}
    {:catch error}
      <p class="problem">{messageOf(error)}</p>
    {/await}
  {/if}
</li>

<style>
  li {
    list-style: none;
  }
  .row,
  p {
    padding: 3px 10px 3px 6px;
  }
  button:disabled {
    opacity: 1;
  }
  button:enabled:hover {
    text-decoration: underline;
  }
  .pill {
    flex: none;
    color: var(--needs-you);
  }
  .outcome {
    flex: none;
    font-size: 12px;
  }
</style>
