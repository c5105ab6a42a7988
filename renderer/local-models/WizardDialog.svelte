<script lang="ts">
  import type { SessionState } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';

  const { session, onclose }: { session: SessionState | undefined; onclose: () => void } = $props();
</script>

<Dialog title={t.wizard.title} {onclose}>
  <div class="wizard-frame">
    {#await import('./WizardSteps.svelte') then { default: WizardSteps }}
      <WizardSteps {session} {onclose} />
    {:catch error}
      <p class="problem" role="alert">{messageOf(error)}</p>
    {/await}
  </div>
</Dialog>

<style>
  /* One size for all steps, so that the buttons stay under the pointer. */
  :global(body dialog[open]:has(.wizard-frame)) {
    width: 680px;
  }
  .wizard-frame {
    height: min(570px, 86vh - 82px);
  }
</style>
