<script lang="ts">
  import Gpu from '@lucide/svelte/icons/gpu';
  import HardDrive from '@lucide/svelte/icons/hard-drive';
  import MemoryStick from '@lucide/svelte/icons/memory-stick';
  import type { LocalSurvey } from '../backend/contract';
  import { t } from '../locale';
  import { memorySize, size } from './sizes';

  const { survey }: { survey: LocalSurvey } = $props();
  const { hardware, disk } = $derived(survey);
  const words = t.wizard.model;
</script>

{#if hardware}
  <p class="row">
    {#each hardware.gpus as { name, bytes }, index (index)}
      <span class="pill"><Gpu size={13} />{words.gpu(name, memorySize(bytes))}</span>
    {:else}
      <span class="pill"><Gpu size={13} />{words.noGpu}</span>
    {/each}
    <span class="pill">
      <MemoryStick size={13} />{words.memory(memorySize(hardware.memoryBytes))}
    </span>
    {#if disk}<span class="pill" title={disk.folder}>
        <HardDrive size={13} />{words.free(size(disk.freeBytes))}
      </span>{/if}
    {#if hardware.wsl}<span class="pill">{words.wsl}</span>{/if}
  </p>
{:else}
  <p class="dim">{words.remote}</p>
{/if}

<style>
  .row {
    flex-wrap: wrap;
    gap: 6px;
  }
  .pill {
    gap: 6px;
    padding: 3px 10px;
  }
</style>
