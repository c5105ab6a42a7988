<!-- Shows what an undo, a redo or a rewind would do, and does it. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { Draft, RestoredFile, RestorePreview, RestoreTarget } from '../backend/contract';
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import RestoredFileRow from './RestoredFileRow.svelte';

  interface Props {
    sessionId: string;
    target: RestoreTarget;
    ondone: (draft: Draft | null) => void;
    onclose: () => void;
  }

  const { sessionId, target, ondone, onclose }: Props = $props();
  const { backend } = useServices();
  const MOST_LISTED = 300;
  const unticked = new SvelteSet<string>();
  let preview = $state.raw<RestorePreview>();
  let withDoubtful = $state(false);
  let part = $state<keyof typeof t.restore.parts>('both');
  let problem = $state('');
  let busy = $state(false);

  const request = $derived({ sessionId, target, withDoubtful });
  const isBlocked = ({ outcome }: RestoredFile) =>
    ['conflict', 'replaced', 'pruned'].includes(outcome);
  const files = $derived(part === 'conversation' ? [] : (preview?.files ?? []));
  const blocked = $derived(files.filter(isBlocked));
  // What cannot be restored comes first, so that it is never beyond the end of the list.
  const listed = $derived(
    [...blocked, ...files.filter((file) => !isBlocked(file))].slice(0, MOST_LISTED),
  );
  const conversation = $derived(part === 'files' ? null : preview?.conversation);
  const verb = $derived(t.restore.verbs[preview?.conversation?.regained ? 'redo' : target.type]);

  $effect(() => {
    let current = true;
    backend.call('restore/preview', request).then(
      (found) => current && (preview = found),
      (error: unknown) => (problem = messageOf(error)),
    );
    return () => void (current = false);
  });

  async function apply() {
    const leave = [...unticked, ...blocked.map(({ path }) => path)];
    [busy, problem] = [true, ''];
    try {
      const only = part === 'both' ? undefined : part;
      ondone(
        (
          await backend.call('restore/apply', {
            ...request,
            leave,
            only,
            version: preview?.version,
          })
        ).draft,
      );
    } catch (error) {
      problem = messageOf(error);
      preview = await backend.call('restore/preview', request).catch(() => undefined);
    }
    busy = false;
  }
</script>

<Dialog title={verb} {onclose}>
  <div class="stack">
    {#if preview}
      {#if preview.subject}<blockquote class="clip">{preview.subject}</blockquote>{/if}
      {#if preview.conversation && preview.files.length > 0}
        <div><Segments label={t.restore.part} options={t.restore.parts} bind:value={part} /></div>
      {/if}
      {#if conversation}<p>
          {t.restore.conversation(conversation.dropped, conversation.regained)}
        </p>{/if}
      {#if files.length > 0}
        <ul>
          {#each listed as file (file.path)}
            <RestoredFileRow
              {file}
              {request}
              blocked={isBlocked(file)}
              ticked={!unticked.has(file.path)}
              ontick={() => unticked.delete(file.path) || unticked.add(file.path)}
            />
          {/each}
        </ul>
        {#if files.length > listed.length}<p class="dim">
            {t.changes.omitted(files.length - listed.length)}
          </p>{/if}
      {:else}
        <p class="dim">{t.restore.noFiles}</p>
      {/if}
      {#if files.some(({ doubtful }) => doubtful)}
        <label class="row">
          <input type="checkbox" bind:checked={withDoubtful} />{t.restore.withDoubtful}
        </label>
      {/if}
      {#each part === 'conversation' ? [] : preview.caveats as text (text)}<Notice
          level="warning"
          {text}
        />{/each}
    {:else if !problem}
      <p class="dim">{t.common.loading}</p>
    {/if}
    {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
    <footer class="row">
      <span class="dim grow">{preview ? t.restore.reversible : ''}</span>
      <button class="button" onclick={onclose}>{t.common.cancel}</button>
      {#if preview}
        <button
          class="button primary"
          disabled={busy}
          onclick={apply}
          {@attach (button) => button.focus()}
        >
          {blocked.length > 0 ? t.restore.allBut(verb, blocked.length) : verb}
        </button>
      {/if}
    </footer>
  </div>
</Dialog>

<style>
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }
  blockquote {
    margin: 0;
    padding-left: 10px;
    border-left: 2px solid var(--strong-line);
  }
  ul {
    max-height: 45vh;
    margin: 0;
    padding: 2px 0;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  footer span {
    font-size: 12px;
  }
</style>
