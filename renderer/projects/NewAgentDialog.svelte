<script lang="ts" module>
  import AgentNotes from '../agents/AgentNotes.svelte';
  import AgentSelect from '../agents/AgentSelect.svelte';
  import { TYPED_COMMAND, type StartChoices } from '../agents/choices';
  import { MODES } from '../composer/modes';
  import Select, { named } from '../ui/Select.svelte';
  import { Typed } from '../ui/typed.svelte';

  /** What is typed outlasts a slip of the Esc key, and a restart. */
  const firstMessage = new Typed('newAgent.task', '');
</script>

<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { Project } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import SetUpChoices from '../worktrees/SetUpChoices.svelte';
  import { AgentForm } from './agent-form.svelte';
  import type { Overview } from './overview.svelte';

  interface Props {
    overview: Overview;
    project: Project;
    inherited: StartChoices;
    start: (
      project: Project,
      folder: string,
      choices: StartChoices,
      firstMessage: string,
    ) => Promise<void>;
    onclose: () => void;
  }

  const props: Props = $props();
  const { overview, project, inherited, start, onclose } = untrack(() => ({ ...props }));
  const { backend, shell, toasts } = useServices();
  const words = t.newAgent;
  /** It stands before the listed agents, which may arrive while the list is open. */
  const commandChoice = {
    value: TYPED_COMMAND,
    label: t.terminalAgent.command,
    description: t.terminalAgent.commandHint,
  };
  const formFor = (chosen: Project) => {
    const known = overview.sessionsOf(chosen.id).find(({ cwd }) => cwd === chosen.folder);
    return new AgentForm(backend, chosen, inherited, known?.id);
  };
  let form = $state.raw(formFor(project));
  let isStarting = $state(false);
  let isOpen = true;
  let field: HTMLTextAreaElement;
  let element: HTMLFormElement;
  const models = $derived(
    form.model && !form.models.includes(form.model) ? [form.model, ...form.models] : form.models,
  );
  const note = $derived.by(() => {
    if (form.place === 'folder') return form.facts?.problem ?? words.sharesFiles;
    if (form.origin === 'changes') return words.changesCopied;
    return form.facts?.hasChanges ? words.changesStay : '';
  });

  onMount(() => {
    field.focus();
    return () => (isOpen = false);
  });

  const isIncomplete = $derived(
    (form.place === 'worktree' && form.origin === 'branch' && !form.branch) ||
      form.agents.hindered(form.agent).length > 0,
  );

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (isStarting || isIncomplete) return;
    const text = firstMessage.value;
    [isStarting, form.problem] = [true, ''];
    shell.askToNotify?.();
    try {
      const folder = await form.prepareFolder(text);
      // Closing the dialog meanwhile takes the order back. The worktree can be used or removed.
      if (!isOpen) return;
      await start(form.project, folder, form.choices, text);
      firstMessage.value = '';
      onclose();
    } catch (error) {
      if (isOpen) form.problem = messageOf(error);
      else toasts.report(error);
    } finally {
      isStarting = false;
    }
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    element.requestSubmit();
  }
</script>

<Dialog title={words.title} {onclose}>
  <form bind:this={element} onsubmit={submit}>
    <textarea
      bind:this={field}
      class="field"
      rows="5"
      aria-label={words.firstMessage}
      placeholder={words.placeholder}
      readonly={isStarting}
      bind:value={firstMessage.value}
      {onkeydown}></textarea>
    <fieldset disabled={isStarting}>
      <label>
        <span>{t.agents.agent}</span>
        <AgentSelect agents={form.agents} more={[commandChoice]} bind:value={form.agent} />
      </label>
      <label>
        <span>{form.agent === TYPED_COMMAND ? t.terminalAgent.commandLabel : words.model}</span>
        {#if form.agent === TYPED_COMMAND}
          <input
            class="field"
            required
            pattern=".*\S.*"
            maxlength="3000"
            spellcheck="false"
            placeholder="aider --model sonnet"
            bind:value={form.command.value}
          />
        {:else if form.agent}
          <input
            class="field"
            spellcheck="false"
            placeholder={t.agents.ownModel}
            bind:value={form.agentModel}
          />
        {:else}
          <Select
            choices={named(models)}
            placeholder={t.composer.noModel}
            bind:value={form.model}
          />
        {/if}
      </label>
      {#if form.isInTerminal}<p class="unguarded">{t.terminalAgent.unguarded}</p>{:else}<label
          title={form.mode && t.composer.modes[form.mode]}
        >
          <span>{words.mode}</span>
          <Select
            class={['field', { problem: form.mode === 'auto' }]}
            choices={MODES}
            bind:value={form.mode}
          />
        </label>{/if}
      <label>
        <span>{words.project}</span>
        <Select
          choices={(overview.projects ?? []).map(({ id, name }) => ({ value: id, label: name }))}
          bind:value={
            () => form.project.id, (id) => (form = formFor(overview.project(id) ?? project))
          }
        />
      </label>
      <label>
        <span>{words.place}</span>
        <Select
          choices={[
            { value: 'worktree', label: words.places.worktree, disabled: !!form.facts?.problem },
            { value: 'folder', label: words.places.folder },
          ]}
          bind:value={form.place}
        />
      </label>
      {#if form.place === 'worktree'}
        <label>
          <span>{words.origin}</span>
          <Select
            choices={form.origins.map((value) => ({ value, label: words.origins[value] }))}
            bind:value={form.origin}
          />
        </label>
        <label>
          <span>{words.base}</span>
          {#if form.origin === 'changes'}
            <Select disabled choices={[]} value="" placeholder={form.facts?.checkedOut ?? ''} />
          {:else}
            <Select
              choices={named(form.facts?.branches ?? [])}
              placeholder={t.common.loading}
              bind:value={form.base}
            />
          {/if}
        </label>
        {#if form.origin === 'branch'}
          <label>
            <span>{words.branch}</span>
            <Select
              choices={named(form.otherBranches)}
              placeholder={words.choose}
              bind:value={form.branch}
            />
          </label>
        {/if}
        {#if form.facts}<SetUpChoices form={form.setUp} branch={form.startingBranch} />{/if}
      {/if}
    </fieldset>
    <AgentNotes agents={form.agents} chosen={[form.agent]} />
    {#if form.problem}<p class="problem" role="alert">{form.problem}</p>{/if}
    <footer class="row">
      <p class="dim grow">{note}</p>
      <button class="button primary" disabled={isStarting || isIncomplete}>
        {isStarting ? words.starting : words.start}
      </button>
    </footer>
  </form>
</Dialog>

<style>
  form,
  fieldset,
  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  textarea {
    padding: 8px 10px;
    resize: vertical;
  }
  fieldset {
    grid-template-columns: repeat(2, minmax(0, 1fr));
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  label {
    gap: 3px;
  }
  .unguarded {
    grid-column: 1 / -1;
    color: var(--needs-you);
    font-size: 12px;
  }

  label span,
  footer p {
    color: var(--dim);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
</style>
