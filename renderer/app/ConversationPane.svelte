<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { untrack, type Snippet } from 'svelte';
  import HostedNotice from '../agents/HostedNotice.svelte';
  import type { CommandResult, SessionState, View } from '../backend/contract';
  import ChecklistPanel from '../checklist/ChecklistPanel.svelte';
  import Composer from '../composer/Composer.svelte';
  import Notice from '../conversation/Notice.svelte';
  import Opening from '../conversation/Opening.svelte';
  import QuestionCard from '../conversation/QuestionCard.svelte';
  import type { Session } from '../conversation/session.svelte';
  import Transcript from '../conversation/Transcript.svelte';
  import ViewBlock from '../conversation/ViewBlock.svelte';
  import { t } from '../locale';
  import RunningSubagents from '../subagents/RunningSubagents.svelte';
  import SubagentDialog from '../subagents/SubagentDialog.svelte';
  import type { App } from './app.svelte';

  interface Props {
    app: App;
    session: Session;
    /** `undefined` while only the end of the log has been read. */
    current: SessionState | undefined;
    /** Warnings beside the session's own. */
    warnings: string[];
    /** What stands above the composer. */
    children: Snippet;
  }

  const { app, session, current, warnings, children }: Props = $props();
  let transcript = $state<Transcript>();
  let questionCard = $state<QuestionCard>();
  let composer = $state<Composer>();
  /** The answer to the latest slash command. */
  let answer = $state.raw<View>();
  let dismissed = $state.raw<string[]>([]);
  const { overview } = $derived(app.navigator);
  const project = $derived(overview.project(overview.session(session.id)?.projectId));
  const started = $derived(session.items.length > 0 || session.busy || !!current?.queue.length);
  const openSubagent = $derived.by(() => {
    if (!session.openSubagent) return undefined;
    const ended = session.rows.flatMap((row) => (row.kind === 'notice' && row.subagent) || []);
    return [...ended, ...(current?.subagents ?? [])].find(
      ({ sessionId }) => sessionId === session.openSubagent,
    );
  });

  $effect(() => {
    if (app.session !== session) return;
    const controls = {
      focus: () => composer?.focus(),
      toggleFolds: () => transcript?.toggleFolds(),
      toOwnMessage: (step: 1 | -1) => void transcript?.toOwnMessage(step),
      toStart: () => void transcript?.toStart(),
      toEnd: () => transcript?.toEnd(),
      command: (name: string, options: { needsArgument: boolean }) =>
        void composer?.command(name, options).catch(app.toasts.report),
    };
    app.conversation = controls;
    return () => {
      if (app.conversation === controls) app.conversation = undefined;
    };
  });

  $effect(() => {
    if (composer) untrack(() => app.session === session && composer?.focus());
  });

  function onagent(agent: string) {
    if (current) app.goOnWith(current, agent).catch(app.toasts.report);
  }

  function onsend() {
    answer = undefined;
    transcript?.toEnd();
  }

  function oncommand(result: CommandResult) {
    answer = result.view;
    app.perform(result).catch(app.toasts.report);
  }

  function closeAnswer(event: KeyboardEvent) {
    if (event.key !== 'Escape' || event.defaultPrevented || !answer) return;
    event.preventDefault();
    answer = undefined;
  }
</script>

{#if started}
  <Transcript bind:this={transcript} {session} {current} onanswer={() => composer?.focus()} />
{:else if current}
  <Opening {current} {onagent} projectName={project?.name ?? ''} />
{/if}

{#if openSubagent}<SubagentDialog subagent={openSubagent} {session} />{/if}

<div class="bottom" role="presentation" onkeydown={closeAnswer}>
  {#if current}
    <RunningSubagents {session} subagents={current.subagents} />
    <ChecklistPanel {current} />
    {@render children()}
    {#each [...current.warnings, ...warnings]
      .filter((text) => !dismissed.includes(text))
      .slice(0, 3) as text, index (index)}
      <div class="warning">
        <Notice level="warning" {text} />
        <button
          class="icon-button"
          aria-label={t.common.dismiss}
          onclick={() => (dismissed = [...dismissed, text])}
        >
          <X size={14} />
        </button>
      </div>
    {/each}
    {#if started && current.modelProblem}
      <Notice level="warning" text={current.modelProblem}>
        <button class="button" onclick={() => app.openSettings()}>{t.conversation.setUp}</button>
      </Notice>
    {/if}
    {#if current.hosted}
      <HostedNotice
        sessionId={session.id}
        hosted={current.hosted}
        project={app.navigator.project?.name ?? ''}
      />
    {/if}
    {#if answer}
      <aside>
        <header class="row">
          <h3 class="grow">{'title' in answer ? answer.title : ''}</h3>
          <button
            class="icon-button"
            aria-label={t.common.close}
            onclick={() => (answer = undefined)}
          >
            <X size={14} />
          </button>
        </header>
        <ViewBlock view={answer} />
      </aside>
    {/if}
    {#each current.questions.slice(0, 1) as question (question.id)}
      <QuestionCard
        bind:this={questionCard}
        sessionId={session.id}
        {question}
        onanswer={() => composer?.focus()}
      />
    {/each}
    <Composer
      bind:this={composer}
      draft={app.draftOf(session.id)}
      onstop={() => app.stop()}
      onpage={(step) => transcript?.turnPage(step)}
      onapproval={() => (questionCard ? questionCard.focus() : transcript?.focusApproval())}
      {current}
      {onsend}
      {onagent}
      {oncommand}
    />
  {:else}
    <p class="reading dim" role="status">{t.common.loading}</p>
  {/if}
</div>

<style>
  /* As high as the composer, so that the conversation stays where it is when that comes. */
  .reading {
    display: grid;
    place-items: center;
    height: 94px;
    margin: 0;
  }

  .bottom {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    width: 100%;
    max-width: 860px;
    margin: 0 auto;
    padding: 4px 16px 14px;
  }
  .warning {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
  }
  aside {
    max-height: 45vh;
    padding: 4px 6px 10px 13px;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
  }
</style>
