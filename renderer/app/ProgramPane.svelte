<!-- In the conversation's place: the terminal of an agent that runs as it is. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import ShieldOff from '@lucide/svelte/icons/shield-off';
  import Square from '@lucide/svelte/icons/square';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import HostedNotice from '../agents/HostedNotice.svelte';
  import type { SessionState } from '../backend/contract';
  import Notice from '../conversation/Notice.svelte';
  import type { Session } from '../conversation/session.svelte';
  import { t } from '../locale';
  import TerminalView from '../terminals/TerminalView.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import type { App } from './app.svelte';

  interface Props {
    app: App;
    session: Session;
    current: SessionState;
    /** What is to be said of its worktree. */
    children: Snippet;
  }

  const { app, session, current, children }: Props = $props();
  const words = t.terminalAgent;
  const MOST_NOTICES = 3;
  let wantsFocus = $state(true);
  let isWatched = $state(document.hasFocus());
  let dismissed = $state.raw<string[]>([]);
  const { backend, toasts } = $derived(app);
  const sessionId = $derived(session.id);
  const title = $derived(current.hosted?.title);
  const program = $derived(current.hosted?.program);
  const terminalId = $derived(program?.terminalId);
  const hasRung = $derived(program?.hasRung);
  const hasStarted = $derived(session.rows.length > 0);
  const draft = $derived(app.draftOf(sessionId));
  const lastMessage = $derived(session.rows.findLast((row) => row.kind === 'user')?.text);
  /** Those of the latest turn. */
  const notices = $derived(
    session.rows
      .slice(session.rows.findLastIndex(({ kind }) => kind === 'user') + 1)
      .flatMap((row) => {
        if (row.kind === 'notice') return { id: row.id, level: row.level, text: row.text };
        const isLatest = row.kind === 'end' && row === session.rows.at(-1) && !session.busy;
        return isLatest && row.error
          ? { id: row.id, level: 'error' as const, text: row.error }
          : [];
      })
      .slice(-MOST_NOTICES)
      .filter(({ id }) => !dismissed.includes(id)),
  );

  function start() {
    wantsFocus = true;
    backend.call('terminalAgent/start', { sessionId }).catch(toasts.report);
  }

  function settle(typesIt: boolean) {
    wantsFocus = true;
    backend.call('terminalAgent/settle', { sessionId, typesIt }).catch(toasts.report);
  }

  function stop() {
    const own = draft;
    app.navigator.unsent.forgetSent(sessionId);
    backend
      .call('session/stop', { sessionId })
      .then((queued) => own.restore(queued), toasts.report);
  }

  async function send(text: string) {
    const result = await backend.call('session/send', { sessionId, text });
    if (result.outcome !== 'command') return;
    if (result.action?.type === 'compose') draft.text = result.action.text + draft.text;
    else if (result.view?.type === 'text') toasts.note(result.view.text);
    await app.perform(result);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    wantsFocus = true;
    draft.send(send).catch(toasts.report);
  }

  $effect(() => {
    if (app.session !== session) return;
    const nothing = () => undefined;
    const controls = {
      focus: () => void (wantsFocus = true),
      toggleFolds: nothing,
      toOwnMessage: nothing,
      toStart: nothing,
      toEnd: nothing,
      command(name: string, { needsArgument }: { needsArgument: boolean }) {
        if (needsArgument) draft.text = `${name} ${draft.text}`;
        else send(name).catch(toasts.report);
      },
    };
    app.conversation = controls;
    return () => {
      if (app.conversation === controls) app.conversation = undefined;
    };
  });

  // The obstacle's own notice says it, and goes once it is out of the way.
  $effect(() => {
    const same = notices.find(({ text }) => text === current.hosted?.obstacle?.text);
    if (same) dismissed = [...dismissed, same.id];
  });

  $effect(() => {
    if (hasRung && isWatched)
      backend.call('terminalAgent/seen', { sessionId }).catch(toasts.report);
  });
</script>

<svelte:window onfocus={() => (isWatched = true)} onblur={() => (isWatched = false)} />

<section aria-label={title}>
  <header class="pane-bar row">
    <strong class="clip grow">{title}</strong>
    <button
      class="pill row"
      disabled={session.busy || !hasStarted}
      onclick={() => app.openDialog('restore', { sessionId, target: { type: 'undo' } })}
    >
      <Undo2 size={13} />{t.restore.verbs.undo}
    </button>
    {#if program?.isAlive || session.busy}
      <button class="pill row" title={words.stopHint} onclick={stop}>
        <Square size={11} />{t.composer.stop}
      </button>
    {:else if terminalId}
      <button class="pill row" onclick={start}><Play size={12} />{words.startAgain}</button>
    {/if}
  </header>
  <p class="unguarded row"><ShieldOff size={13} />{words.unguarded}</p>

  {#if terminalId}
    {#key terminalId}<TerminalView {terminalId} bind:wantsFocus />{/key}
  {:else if session.busy}
    <Placeholder kind="loading" title={words.starting} />
  {:else if current.status === 'elsewhere'}
    <Placeholder title={t.conversation.elsewhere} />
  {:else}
    <Placeholder title={words.notRunning}>
      <button class="button primary" onclick={start}>
        {hasStarted ? words.startAgain : words.start}
      </button>
    </Placeholder>
  {/if}

  <footer>
    {@render children()}
    {#if current.hosted}<HostedNotice
        {sessionId}
        hosted={current.hosted}
        project={app.navigator.project?.name ?? ''}
      />{/if}
    {#if program?.withholds}
      <Notice level="warning" text={words.withheld}>
        <button class="button" onclick={() => settle(true)}>{words.typeNow}</button>
        <button class="button" onclick={() => settle(false)}>{words.drop}</button>
      </Notice>
      <p class="dim clip" title={lastMessage}>{lastMessage}</p>
    {/if}
    {#each notices as { id, level, text } (id)}
      <div class="closable">
        <Notice {level} {text} />
        <button
          class="icon-button"
          aria-label={t.common.dismiss}
          onclick={() => (dismissed = [...dismissed, id])}
        >
          <X size={14} />
        </button>
      </div>
    {/each}
    {#if terminalId && !program?.isAlive && current.status !== 'failed'}<Notice
        level="info"
        text={words.ended}
      />{/if}
    {#each current.queue as { id, text } (id)}
      <p class="dim clip" title={text}>{words.waits} {text}</p>
    {/each}
    <!-- Only what has been quoted, or has come back unsent, is written outside the terminal. -->
    {#if draft.text}
      <form class="closable" onsubmit={submit}>
        <textarea class="field" rows="3" aria-label={words.message} bind:value={draft.text}
        ></textarea>
        <button class="button primary">{t.composer.send}</button>
      </form>
    {/if}
  </footer>
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    background: var(--sidebar);
  }

  strong {
    font-weight: 600;
  }

  .unguarded {
    flex: none;
    gap: 6px;
    padding: 6px 12px 0;
    color: var(--needs-you);
    font-size: 12px;
  }

  .pill,
  .unguarded :global(svg) {
    flex: none;
  }

  .pill {
    gap: 5px;
  }

  footer {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    max-height: 45%;
    overflow: auto;
  }

  footer:has(> :global(*)) {
    padding: 8px 12px;
    border-top: 1px solid var(--line);
  }

  .closable {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 8px;
    align-items: start;
  }

  textarea {
    padding: 6px 8px;
    resize: vertical;
  }
</style>
