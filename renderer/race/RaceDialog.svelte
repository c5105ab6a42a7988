<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { onMount, untrack } from 'svelte';
  import { AgentList } from '../agents/agent-list.svelte';
  import AgentNotes from '../agents/AgentNotes.svelte';
  import AgentSelect from '../agents/AgentSelect.svelte';
  import TrustNotice from '../agents/TrustNotice.svelte';
  import type { Mode, Project, RepositoryFacts } from '../backend/contract';
  import { MODES } from '../composer/modes';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import Select, { named } from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import { Typed } from '../ui/typed.svelte';

  const { project, onclose }: { project: Project; onclose: () => void } = $props();
  const { backend } = useServices();
  const MOST_ATTEMPTS = 12;
  const folder = untrack(() => project.folder);
  const prompt = new Typed(`race:${folder}`, '');
  let facts = $state.raw<RepositoryFacts>();
  let available = $state.raw<string[]>([]);
  const agents = new AgentList(backend, folder);
  /** Coppice's own agent has the empty name, and is the only one to take the model. */
  const entrants = $state(['', ''].map((model) => ({ agent: '', model })));
  const chosen = $derived(entrants.map(({ agent }) => agent));
  const untrusted = $derived(agents.untrusted(...chosen));
  let mode = $state<Mode | ''>('');
  let base = $state('');
  let busy = $state(false);
  let problem = $state('');

  async function load() {
    const [found, providers] = await Promise.all([
      backend.call('worktree/facts', { folder }),
      backend.call('provider/list', {}),
    ]);
    const usable = providers.map(({ name, models }) =>
      models.filter(({ tools }) => tools !== false).map(({ id }) => `${name}/${id}`),
    );
    available = usable.flat();
    // Each provider's best comes first, which makes the likeliest rivals.
    const [first = '', second = first] = [
      ...new Set([...usable.flatMap((each) => each.slice(0, 1)), ...available]),
    ];
    // In place: a new row would close the list that the user has opened meanwhile.
    for (const [index, entrant] of entrants.entries())
      entrant.model ||= index === 0 ? first : second;
    [facts, base, problem] = [
      found,
      found.checkedOut ?? found.branches[0] ?? '',
      found.problem ?? '',
    ];
  }

  async function start(event: SubmitEvent) {
    event.preventDefault();
    [busy, problem] = [true, ''];
    try {
      await backend.call('race/start', {
        folder,
        prompt: prompt.value,
        models: entrants.flatMap(({ agent, model }) => (agent ? [] : model)),
        agents: chosen.filter(Boolean),
        mode: mode || undefined,
        base,
      });
      prompt.value = '';
      onclose();
    } catch (error) {
      problem = messageOf(error);
      lookAtChosen();
    }
    busy = false;
  }

  function lookAtChosen() {
    for (const agent of new Set(chosen)) if (agent) void agents.lookAt(agent);
  }

  $effect(lookAtChosen);

  onMount(() => void load().catch((error: unknown) => (problem = messageOf(error))));
</script>

<Dialog title="{t.race.title} · {project.name}" {onclose}>
  <div class="fields">
    <form id="race-form" onsubmit={start}>
      <p class="dim">{facts && !facts.scripts.check ? t.race.noCheck : t.race.explanation}</p>
      <!-- svelte-ignore a11y_autofocus (it is what the dialog was opened for) -->
      <textarea
        class="field"
        rows="4"
        autofocus
        required
        aria-label={t.race.firstMessage}
        placeholder={t.race.firstMessage}
        bind:value={prompt.value}></textarea>
      <datalist id="race-models">
        {#each available as model (model)}<option value={model}></option>{/each}
      </datalist>
      {#each entrants as entrant, index (entrant)}
        <div class="row">
          <label for="race-model-{index}"><span>{t.race.attempt(index + 1)}</span></label>
          <div class={['agent', { grow: entrant.agent }]}>
            <AgentSelect
              {agents}
              label={t.agents.ofAttempt(index + 1)}
              bind:value={entrant.agent}
            />
          </div>
          {#if !entrant.agent}
            <input
              id="race-model-{index}"
              class="field grow"
              list="race-models"
              required
              spellcheck="false"
              bind:value={entrant.model}
            />
          {/if}
          <button
            type="button"
            class="icon-button"
            aria-label={t.race.dropAttempt(index + 1)}
            disabled={entrants.length <= 2}
            onclick={() => entrants.splice(index, 1)}
          >
            <X size={14} />
          </button>
        </div>
      {/each}
      <label class="row">
        <span>{t.race.mode}</span>
        <Select
          class="field grow"
          choices={[
            { value: '', label: t.race.usualMode },
            ...MODES.filter(({ value }) => value !== 'plan'),
          ]}
          bind:value={mode}
        />
      </label>
      <label class="row">
        <span>{t.race.base}</span>
        <Select class="field grow" choices={named(facts?.branches ?? [])} bind:value={base} />
      </label>
    </form>
    {#each untrusted as { name, title, trust } (name)}
      <TrustNotice
        project={project.name}
        agent={title}
        {trust}
        ontrust={(fingerprint) => agents.trust(name, fingerprint)}
      />
    {/each}
    <AgentNotes {agents} {chosen} />
    {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
    <footer class="row">
      <button
        type="button"
        class="button"
        disabled={entrants.length >= MOST_ATTEMPTS}
        onclick={() => entrants.push({ agent: '', model: '', ...entrants.at(-1) })}
      >
        {t.race.addAttempt}
      </button>
      <button
        class="button primary"
        form="race-form"
        disabled={busy || !base || agents.hindered(...chosen).length + untrusted.length > 0}
      >
        {t.race.start}
      </button>
    </footer>
  </div>
</Dialog>

<style>
  .fields,
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  textarea {
    resize: vertical;
  }
  label span {
    display: block;
    flex: none;
    width: 90px;
  }
  .agent {
    display: grid;
    min-width: 120px;
  }
  footer {
    justify-content: space-between;
    margin-top: 6px;
  }
</style>
