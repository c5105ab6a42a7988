<script lang="ts">
  import { t } from '../locale';
  import { DIALOGS } from './dialogs';
  import { spelling } from './shortcuts';

  const { onchoose }: { onchoose: () => void } = $props();
  const hints = DIALOGS.filter(({ id }) => id === 'palette' || id === 'settings' || id === 'keys');
</script>

<div class="welcome">
  <img src="/icon.svg" alt="" width="64" height="64" />
  <h2>{t.welcome.title}</h2>
  <p class="dim">{t.welcome.text}</p>
  <button class="button primary" onclick={onchoose}>{t.welcome.choose}</button>
  <div class="hints dim">
    {#each hints as { id, title, shortcut } (id)}
      <span>{title}</span><span class="pill">{shortcut && spelling(shortcut)}</span>
    {/each}
  </div>
</div>

<style>
  .welcome {
    display: grid;
    flex: 1;
    place-content: center;
    justify-items: center;
    gap: 10px;
    padding: 24px;
  }
  h2 {
    margin-top: 6px;
    font-size: 20px;
  }
  p {
    max-width: 46ch;
    text-align: center;
  }
  button {
    margin-top: 6px;
    padding: 6px 16px;
  }
  .hints {
    display: grid;
    grid-template-columns: auto auto;
    gap: 6px 28px;
    margin-top: 36px;
    font-size: 12px;
  }
  .pill {
    justify-self: end;
  }
  @media (hover: none) {
    .hints {
      display: none;
    }
  }
</style>
