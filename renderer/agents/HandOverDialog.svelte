<script lang="ts">
  import { untrack } from 'svelte';
  import type { SessionState } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';
  import { Typed } from '../ui/typed.svelte';
  import { AgentList } from './agent-list.svelte';
  import AgentNotes from './AgentNotes.svelte';
  import AgentSelect from './AgentSelect.svelte';
  import type { StartChoices } from './choices';

  interface Props {
    session: SessionState;
    /** The agent that has been picked already. */
    first: string | undefined;
    start: (choices: StartChoices, firstMessage: string) => Promise<void>;
    onclose: () => void;
  }

  const props: Props = $props();
  const { session, first, start, onclose } = untrack(() => ({ ...props }));
  const { backend } = useServices();
  const agents = new AgentList(backend, session.cwd);
  const work = new Submission();
  const remark = new Typed(`handOver:${session.id}`, '');
  let summary = $state('');
  let picked = $state(first);
  const agent = $derived(
    picked ??
      agents.all.find(({ name, obstacle }) => !obstacle && name !== session.hosted?.name)?.name ??
      '',
  );

  backend.call('agent/summary', { sessionId: session.id }).then(
    (answer) => (summary = answer.summary),
    (error: unknown) => (work.problem = messageOf(error)),
  );

  async function handOver() {
    // Not as the dialog opens: a program that has been ended may have lost its conversation.
    if (session.hosted?.program?.isAlive)
      await backend.call('session/stop', { sessionId: session.id });
    await start(
      { agent: agent || undefined, mode: session.mode },
      `${summary}\n\n${remark.value}`.trim(),
    );
    remark.value = '';
    onclose();
  }
</script>

<Dialog title={t.agents.handOver} {onclose}>
  <form onsubmit={work.of(handOver)}>
    <p class="dim">{t.agents.handOverMeaning}</p>
    <AgentSelect {agents} bind:value={() => agent, (name) => (picked = name)} />
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    {#if summary}<pre
        class="mono"
        role="region"
        aria-label={t.agents.summary}
        tabindex="0">{summary}</pre>{/if}
    <textarea
      class="field"
      rows="2"
      aria-label={t.agents.next}
      placeholder={t.agents.next}
      bind:value={remark.value}></textarea>
    <AgentNotes {agents} chosen={[agent]} />
    {#if work.problem}<p class="problem" role="alert">{work.problem}</p>{/if}
    <footer class="row">
      <button
        class="button primary"
        disabled={work.busy || !summary || agents.hindered(agent).length > 0}
      >
        {t.agents.goOn}
      </button>
    </footer>
  </form>
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }
  pre {
    max-height: 220px;
    margin: 0;
    padding: 8px 10px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  textarea {
    padding: 8px 10px;
    resize: vertical;
  }
  footer {
    justify-content: end;
  }
</style>
