<!-- Asks for a commit message, and offers a draft of it. -->
<script lang="ts">
  import { onMount, untrack, type Snippet } from 'svelte';
  import type { CommitDraft } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import type { Typed } from '../ui/typed.svelte';

  interface Props {
    title: string;
    verb: string;
    load: () => Promise<CommitDraft>;
    /** The message, once the user has changed it. The caller clears it when it has served. */
    typed: Typed<string>;
    /** The dialog stays open, with the message, if this rejects. */
    submit: (message: string) => Promise<void> | void;
    onclose: () => void;
    children?: Snippet;
  }

  const MOST_FILES = 200;
  const { title, verb, load, typed, submit, onclose, children }: Props = $props();
  let draft = $state.raw<CommitDraft>();
  let message = $state(untrack(() => typed.value));
  const isRestored = untrack(() => message !== '');
  let problem = $state('');
  let busy = $state(false);
  let field: HTMLTextAreaElement;
  const isReady = $derived(!busy && message.trim() !== '' && draft?.files.length !== 0);

  onMount(async () => {
    queueMicrotask(() => field.focus());
    try {
      draft = await load();
      // What the user has typed in the meantime wins.
      message ||= draft.message;
    } catch (error) {
      problem = messageOf(error);
    }
  });

  function type(text: string) {
    message = text;
    typed.value = text === draft?.message ? '' : text;
  }

  function cancel() {
    typed.clear();
    onclose();
  }

  async function onsubmit(event: Event) {
    event.preventDefault();
    if (!isReady) return;
    [busy, problem] = [true, ''];
    try {
      await submit(message);
      onclose();
    } catch (error) {
      [busy, problem] = [false, messageOf(error)];
    }
  }
</script>

<Dialog {title} {onclose}>
  <form {onsubmit}>
    <textarea
      bind:this={field}
      bind:value={() => message, type}
      class="field mono"
      rows="7"
      aria-label={t.commit.message}
      placeholder={draft || problem ? t.commit.message : t.commit.drafting}
      onkeydown={(event) =>
        event.key === 'Enter' && (event.ctrlKey || event.metaKey) && onsubmit(event)}></textarea>
    {#if isRestored && draft?.message && message !== draft.message}
      {const drafted = $derived(draft.message)}
      <p class="row">
        <span class="dim grow">{t.commit.kept}</span>
        <button type="button" class="button" onclick={() => type(drafted)}>
          {t.commit.useDraft}
        </button>
      </p>
    {/if}
    {#if draft?.problem}<p class="dim">{t.commit.notDrafted(draft.problem)}</p>{/if}
    {#if draft?.files.length === 0}
      <p class="dim">{t.commit.nothing}</p>
    {:else if draft}
      {const more = $derived(draft.files.length - MOST_FILES)}
      <details open>
        <summary class="dim">{t.commit.files(draft.files.length)}</summary>
        <pre>{draft.files.slice(0, MOST_FILES).join('\n')}</pre>
        {#if more > 0}<p class="dim">{t.landing.moreFiles(more)}</p>{/if}
      </details>
    {/if}
    {#if problem}<pre class="problem" role="alert">{problem}</pre>{/if}
    <div class="row">
      {@render children?.()}
      <span class="grow"></span>
      <button type="button" class="button" onclick={cancel}>{t.common.cancel}</button>
      <button class="button primary" disabled={!isReady}>{verb}</button>
    </div>
  </form>
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }
  textarea {
    resize: vertical;
  }
  pre {
    max-height: 160px;
    overflow: auto;
  }
</style>
