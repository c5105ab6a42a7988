<!-- Who is signed in with a ChatGPT plan, and what is left of it. Nothing if nobody is. -->
<script lang="ts">
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';

  const { heading }: { heading?: string } = $props();
  const status = useServices().backend.call('login/status', {});
</script>

{#await status then { signedIn, email, plan, quota, problem }}
  {#if signedIn}
    <div class="quota">
      {#if heading}<h3>{heading}</h3>{/if}
      <p class="dim">{t.chatGpt.signedIn(email, plan)}</p>
      {#each quota as { minutes, usedPercent, resetsAt }, index (index)}
        <label class="row">
          <span class="length">{t.chatGpt.window(minutes)}</span>
          <progress max="100" value={usedPercent}></progress>
          <span class="dim clip grow">{t.chatGpt.used(usedPercent, resetsAt)}</span>
        </label>
      {/each}
      {#if problem}<p class="problem">{problem}</p>{/if}
    </div>
  {/if}
{:catch error}
  <p class="problem" role="alert">{messageOf(error)}</p>
{/await}

<style>
  .quota {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
  }
  p,
  label {
    font-size: 12px;
  }
  .length {
    width: 56px;
  }
  progress {
    width: 35%;
    accent-color: var(--accent);
  }
</style>
