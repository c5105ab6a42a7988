<script lang="ts">
  import { LANGUAGE_NAMES, parseLanguage } from '../../language/languages';
  import { t } from '../locale';
  import Segments from '../ui/Segments.svelte';
  import Select from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import { languageSetting } from './language.svelte';
  import { preferences } from './preferences.svelte';
  import Row from './Row.svelte';

  const { toasts } = useServices();

  function choose(written: string) {
    languageSetting.choose(parseLanguage(written) ?? null)?.catch(toasts.report);
  }
</script>

<Row
  label={t.settings.language}
  hint={t.settings.languageHint}
  keywords={['language', ...Object.values(LANGUAGE_NAMES)]}
>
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
<Row label={t.settings.theme} keywords={['theme', ...Object.values(t.settings.themes)]}>
  <Segments
    label={t.settings.theme}
    options={t.settings.themes}
    bind:value={
      () => preferences.current.theme,
      (theme) => preferences.choose('theme', theme).catch(toasts.report)
    }
  />
</Row>
<Row
  label={t.settings.motion}
  hint={t.settings.motionHint}
  keywords={['motion', t.settings.motions.reduced]}
>
  <Segments
    label={t.settings.motion}
    options={t.settings.motions}
    bind:value={
      () => preferences.current.motion,
      (motion) => preferences.choose('motion', motion).catch(toasts.report)
    }
  />
</Row>
