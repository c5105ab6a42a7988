<script lang="ts">
  import { LANGUAGE_NAMES, parseLanguage } from '../../language/languages';
  import { t } from '../locale';
  import Segments from '../ui/Segments.svelte';
  import Select from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import { languageSetting } from './language.svelte';
  import Row from './Row.svelte';
  import { theme } from './theme.svelte';

  const { backend, toasts } = useServices();

  function choose(written: string) {
    backend
      .call('language/choose', { language: parseLanguage(written) ?? null })
      .catch(toasts.report);
  }
</script>

<Row label={t.settings.language} hint={t.settings.languageHint}>
  <Select
    aria-label={t.settings.language}
    data-language-control
    choices={[
      { value: '', label: t.settings.systemLanguage },
      ...Object.entries(LANGUAGE_NAMES).map(([tag, label]) => ({ value: tag, label, lang: tag })),
    ]}
    bind:value={() => languageSetting.chosen ?? '', choose}
  />
</Row>
<Row label={t.settings.theme}>
  <Segments label={t.settings.theme} options={t.settings.themes} bind:value={theme.choice.value} />
</Row>
<Row label={t.settings.motion} hint={t.settings.motionHint}>
  <Segments
    label={t.settings.motion}
    options={t.settings.motions}
    bind:value={theme.motion.value}
  />
</Row>
