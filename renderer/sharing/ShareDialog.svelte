<script lang="ts">
  import type { Invited } from '../backend/contract';
  import { t } from '../locale';
  import type { Navigator } from '../projects/navigator.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { live } from '../ui/live.svelte';
  import { useServices } from '../ui/services';
  import InvitationLink from './InvitationLink.svelte';
  import InvitationList from './InvitationList.svelte';
  import InviteForm from './InviteForm.svelte';

  const { navigator, onclose }: { navigator: Navigator; onclose: () => void } = $props();
  const { backend } = useServices();
  const { overview, project, shown } = $derived(navigator);
  const sharing = $derived(live(backend, 'sharing', {}));
  let invited = $state.raw<Invited>();
  const isInForce = $derived(sharing?.invitations.some(({ id }) => id === invited?.invitation.id));
</script>

<Dialog title={t.share.title} {onclose}>
  {#if sharing?.problem}<p class="problem" role="alert">{sharing.problem}</p>{/if}
  {#if !sharing}
    <p class="dim">{t.common.loading}</p>
  {:else if invited && isInForce}
    <InvitationLink {invited} onanother={() => (invited = undefined)} />
  {:else if project}
    <InviteForm
      {sharing}
      {project}
      projects={overview.projects ?? []}
      session={shown}
      oninvited={(made) => (invited = made)}
    />
  {:else}
    <p class="dim">{t.share.noProject}</p>
  {/if}
  {#if sharing?.invitations.length}<InvitationList {sharing} {overview} />{/if}
</Dialog>

<style>
  .problem {
    margin-bottom: 12px;
  }
</style>
