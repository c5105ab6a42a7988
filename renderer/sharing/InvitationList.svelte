<script lang="ts">
  import type { InvitationView, SharingState } from '../backend/contract';
  import { t } from '../locale';
  import type { Overview } from '../projects/overview.svelte';
  import { useServices } from '../ui/services';
  import { othersOf, timeOf } from './people';

  const { sharing, overview }: { sharing: SharingState; overview: Overview } = $props();
  const { backend, toasts } = useServices();
  const words = t.share;
  const { entrance, invitations, problem } = $derived(sharing);
  const titleOf = (id: string) => overview.session(id)?.title || words.anAgent;

  function termsOf({
    scope: { projectId, sessionId },
    role,
    expiresAt,
    seesFiles,
  }: InvitationView): string {
    const what = sessionId ? titleOf(sessionId) : overview.project(projectId)?.name;
    return [t.people.roles[role], what, seesFiles && t.panes.files, words.until(timeOf(expiresAt))]
      .filter(Boolean)
      .join(' · ');
  }

  function revoke({ detail: clicks }: MouseEvent, invitationId?: string) {
    // The second click of a double one would land on the invitation that has moved up.
    if (clicks <= 1) backend.call('sharing/revoke', { invitationId }).catch(toasts.report);
  }

  function shareOutput(box: HTMLInputElement, { id, seesOutput }: InvitationView) {
    const params = { invitationId: id, seesOutput: box.checked };
    backend.call('sharing/output', params).catch((error: unknown) => {
      box.checked = seesOutput;
      toasts.report(error);
    });
  }
</script>

<section aria-label={words.invitations}>
  <header class="row">
    <h3 class="grow">{words.on}</h3>
    <button class="button" onclick={(event) => revoke(event)}>{words.stop}</button>
  </header>
  {#if !problem}<p class="dim">{entrance ? words.at(entrance.origin) : words.elsewhere}</p>{/if}
  {#if entrance?.fingerprint}
    <p class="dim">{words.fingerprint} <code>{entrance.fingerprint}</code></p>
  {/if}
  <ul>
    {#each invitations as invitation (invitation.id)}
      {const { id, name } = $derived(invitation)}
      {const watching = $derived(othersOf(backend).find((it) => it.invitationId === id)?.watching)}
      <li class="row">
        <div class="grow">
          <div class="row">
            <strong class="clip">{name}</strong>
            <p class={['clip grow', watching ? 'here' : 'dim']}>
              {#if watching?.length}{words.watching(watching.map(titleOf))}
              {:else}{watching ? words.onBoard : words.away}{/if}
            </p>
          </div>
          <p class="dim clip">{termsOf(invitation)}</p>
        </div>
        <label class="row dim" title={words.outputWarning}>
          <input
            type="checkbox"
            aria-label={words.outputFor(name)}
            checked={invitation.seesOutput}
            onchange={({ currentTarget }) => shareOutput(currentTarget, invitation)}
          />
          {words.outputShort}
        </label>
        <button
          class="button"
          aria-label={words.revokeFor(name)}
          onclick={(event) => revoke(event, id)}
        >
          {words.revoke}
        </button>
      </li>
    {/each}
  </ul>
</section>

<style>
  section {
    margin-top: 16px;
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
  h3,
  .here {
    color: var(--accent);
  }
  label {
    flex: none;
  }
  label,
  p {
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  code {
    display: block;
    color: var(--text);
  }
  ul {
    margin: 4px 0 0;
    padding: 0;
  }
  li {
    padding-top: 8px;
  }
</style>
