<!-- Coppice itself: its version, its command and its diagnostics. -->
<script lang="ts">
  import { t } from '../locale';
  import { live } from '../ui/live.svelte';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';
  import { copyDiagnostics } from './diagnostics';
  import Row from './Row.svelte';

  const services = useServices();
  const { backend } = services;
  const notice = $derived(live(backend, 'update', {}));
  const [updating, installing] = [new Submission(), new Submission()];
  let newer = $state(false);
  let news = $state('');
  let installed = $state('');

  async function check() {
    const { latest, isNewer } = await backend.call('update/check', {});
    newer = isNewer;
    if (latest === null) news = t.update.noAddress;
    else if (!isNewer) news = t.update.isLatest;
    else news = notice?.canInstall ? t.update.isOut(latest) : t.update.runCommand(latest);
  }

  async function installCommand() {
    const { file, missingFromPath } = await backend.call('app/installCommand', {});
    const { written, addToPath } = t.settings.command;
    installed = missingFromPath ? addToPath(file, missingFromPath) : written(file);
  }
</script>

<Row label="{t.name} {notice?.current ?? ''}" hint={news} problem={updating.problem}>
  {#if newer && notice?.canInstall}
    <button
      class="button primary"
      disabled={notice.isInstalling}
      onclick={updating.of(() => backend.call('update/install', {}))}
    >
      {notice.isInstalling ? t.update.installing : t.update.install}
    </button>
  {:else}
    <button class="button" disabled={updating.busy} onclick={updating.of(check)}>
      {t.update.check}
    </button>
  {/if}
</Row>
<Row
  label={t.settings.command.title}
  hint={installed || t.settings.command.hint}
  problem={installing.problem}
>
  <button class="button" onclick={installing.of(installCommand)}>
    {t.settings.command.install}
  </button>
</Row>
<Row label={t.settings.diagnostics.title} hint={t.settings.diagnostics.hint}>
  <button class="button" onclick={() => copyDiagnostics(services)}>
    {t.settings.diagnostics.copy}
  </button>
</Row>
