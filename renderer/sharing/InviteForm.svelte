<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { Invited, Project, SessionSummary, SharingState } from '../backend/contract';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import Select, { choicesFrom } from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import { InvitationForm } from './invitation-form.svelte';

  interface Props {
    sharing: SharingState;
    projects: Project[];
    /** The project and the session on screen. */
    project: Project;
    session: SessionSummary | undefined;
    oninvited: (invited: Invited) => void;
  }

  const { sharing, projects, project, session, oninvited }: Props = $props();
  const { backend } = useServices();
  const words = t.share;
  const form = new InvitationForm();
  const GUEST_ROLES = ['viewer', 'reviewer', 'driver'] as const;
  /** The id of a project, or empty for the agent. */
  let projectId = $state(untrack(() => (session ? '' : project.id)));
  let hosts = $state.raw<string[]>([]);
  let problem = $state('');
  let isBusy = $state(false);
  /** Where `coppice serve` listens, if others can reach that. */
  const standing = $derived(sharing.entrance?.isLocal === false && sharing.entrance.origin);

  onMount(async () => {
    hosts = await backend.call('sharing/hosts', {}).catch(() => []);
    form.fields.host ||= hosts[0] ?? '';
  });

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const { name, role, seesOutput, seesFiles } = form;
    const scope = session && !projectId ? { sessionId: session.id } : { projectId };
    const address = sharing.isAddressFixed ? undefined : form.address;
    [isBusy, problem] = [true, ''];
    try {
      const hours = Number(form.hours);
      const terms = { name, role, scope, hours, address, seesOutput, seesFiles };
      const invited = await backend.call('sharing/invite', terms);
      form.remember();
      oninvited(invited);
    } catch (error) {
      problem = messageOf(error);
    }
    isBusy = false;
  }
</script>

{#snippet field(key: keyof typeof form.fields, label: string, more: object = {})}
  <label>
    <span>{label}</span>
    <input class="field" spellcheck="false" bind:value={form.fields[key]} {...more} />
  </label>
{/snippet}

<form onsubmit={submit}>
  <label>
    <span>{words.name}</span>
    <input
      class="field"
      required
      maxlength="60"
      placeholder={words.namePlaceholder}
      bind:value={form.name}
      {@attach (input) => void requestAnimationFrame(() => input.focus())}
    />
  </label>
  <label>
    <span>{words.role}</span>
    <Select
      choices={GUEST_ROLES.map((value) => ({ value, label: t.people.roles[value] }))}
      bind:value={form.role}
    />
  </label>
  <p class={['whole', form.role === 'driver' ? 'warning' : 'dim']} aria-live="polite">
    {words.roles[form.role]}
  </p>
  <label>
    <span>{words.scope}</span>
    <Select
      choices={[
        ...(session
          ? [{ value: '', label: words.agent(session.title || t.conversation.untitled) }]
          : []),
        ...projects.map(({ id, name }) => ({ value: id, label: words.project(name) })),
      ]}
      bind:value={projectId}
    />
  </label>
  <label>
    <span>{words.lasts}</span>
    <Select choices={choicesFrom<string>(words.hours)} bind:value={form.hours} />
  </label>
  {#if !sharing.isAddressFixed}
    <label>
      <span>{words.reach}</span>
      <Select
        choices={choicesFrom({
          ...words.reaches,
          ...(standing && { local: words.standing(standing) }),
        })}
        bind:value={form.reach}
      />
    </label>
    <p class="dim beside">
      {form.reach === 'local' && standing ? '' : words.reachHints[form.reach]}
    </p>
    {#if form.reach === 'network'}
      {@render field('host', words.host, { required: true, list: 'own-addresses' })}
      {@render field('port', words.port, { placeholder: words.anyPort, pattern: '\\d{1,5}' })}
      {@render field('certificateFile', words.certificate)}
      {#if form.fields.certificateFile}{@render field('keyFile', words.key, {
          required: true,
        })}{/if}
      <datalist id="own-addresses">
        {#each hosts as host (host)}<option>{host}</option>{/each}
      </datalist>
    {:else if form.reach === 'proxy'}
      {@render field('proxyUrl', words.proxyUrl, { required: true, type: 'url' })}
      {@render field('port', words.port, { required: true, pattern: '\\d{1,5}' })}
    {/if}
  {/if}
  <label class="whole tick">
    <input type="checkbox" bind:checked={form.seesFiles} />
    {words.files}
  </label>
  <label class="whole tick">
    <input type="checkbox" bind:checked={form.seesOutput} />
    {words.output}
  </label>
  {#if form.seesOutput}<p class="whole warning">{words.outputWarning}</p>{/if}
  {#if problem}<p class="whole problem" role="alert">{problem}</p>{/if}
  <footer class="whole row">
    <p class="dim grow">{words.secrets}</p>
    <button class="button primary" disabled={isBusy}>{words.invite}</button>
  </footer>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(220px, 1fr));
    gap: 10px 12px;
  }
  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
  }
  .tick {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  label span {
    color: var(--dim);
  }
  label span,
  p {
    font-size: 12px;
  }
  .whole {
    grid-column: 1 / -1;
  }
  .beside {
    align-self: end;
  }
  .warning {
    color: var(--needs-you);
  }
  footer {
    gap: 16px;
    margin-top: 4px;
  }
</style>
