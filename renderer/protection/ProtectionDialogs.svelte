<script lang="ts">
  import type { ProtectionView } from './protection.svelte';
  import SandboxDialog from './SandboxDialog.svelte';
  import TrustDialog from './TrustDialog.svelte';

  const { protection, project }: { protection: ProtectionView; project: string } = $props();
  const onclose = () => protection.close();
</script>

{#if protection.current && protection.dialog === 'trust'}
  <TrustDialog
    {project}
    trust={protection.current.trust}
    answer={(fingerprint, trust) => protection.answer(fingerprint, trust)}
    {onclose}
  />
{:else if protection.current && protection.dialog === 'sandbox'}
  <SandboxDialog
    sandbox={protection.current.sandbox}
    retry={(setUp) => protection.refresh(setUp ? 'setUp' : 'retry')}
    {onclose}
  />
{/if}
