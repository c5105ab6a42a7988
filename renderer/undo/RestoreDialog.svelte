<!-- Shows what an undo, a redo or a rewind would do, and does it. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type {
    RestoredFile,
    RestorePreview,
    RestoreResult,
    RestoreTarget,
  } from '../backend/contract';
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import RestoredFiles from './RestoredFiles.svelte';
  import { isBlocked } from './time-travel';

  interface Props {
    sessionId: string;
    target: RestoreTarget;
    ondone: (result: RestoreResult) => void;
    onclose: () => void;
  }

  const { sessionId, target, ondone, onclose }: Props = $props();
  const { backend } = useServices();
  const unticked = new SvelteSet<string>();
  let preview = $state.raw<RestorePreview>();
  let part = $state<keyof typeof t.restore.parts>('both');
  let problem = $state('');
  let busy = $state(false);

  // What is in doubt is shown as it would be if it were taken back too.
  const request = $derived({ sessionId, target, withDoubtful: true });
  const files = $derived(part === 'conversation' ? [] : (preview?.files ?? []));
  const certain = $derived(files.filter(({ doubtful }) => !doubtful));
  const doubted = $derived(files.filter(({ doubtful }) => doubtful));
  const blocked = $derived(files.filter(isBlocked));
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

  async function apply(withDoubtful: boolean) {
    const stays = (file: RestoredFile) => isBlocked(file) && (withDoubtful || !file.doubtful);
    const leave = [...unticked, ...files.filter(stays).map(({ path }) => path)];
    const only = part === 'both' ? undefined : part;
    const choice = { withDoubtful, keepDoubtful: !withDoubtful, leave, only };
    [busy, problem] = [true, ''];
    try {
      ondone(
        await backend.call('restore/apply', { ...request, ...choice, version: preview?.version }),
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
      {#if files.length === 0}<p class="dim">{t.restore.noFiles}</p>{/if}
      {#if certain.length > 0}<RestoredFiles files={certain} {request} {unticked} />{/if}
      {#if doubted.length > 0}
        <p>{t.restore.inDoubt(doubted.length)}</p>
        <RestoredFiles files={doubted} {request} {unticked} />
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
      {#if preview && doubted.length > 0}
        <button
          class="button"
          disabled={busy}
          onclick={() => apply(false)}
          {@attach (button) => button.focus()}
        >
          {certain.length > 0 || conversation
            ? t.restore.butKeep(verb, doubted.length)
            : t.restore.keep(doubted.length)}
        </button>
        <button class="button" disabled={busy} onclick={() => apply(true)}>
          {blocked.length > 0 ? t.restore.allBut(verb, blocked.length) : t.restore.all(verb)}
        </button>
      {:else if preview}
        <button
          class="button primary"
          disabled={busy}
          onclick={() => apply(false)}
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
  footer {
    flex-wrap: wrap;
    justify-content: end;
  }
  footer span {
    font-size: 12px;
  }
</style>
