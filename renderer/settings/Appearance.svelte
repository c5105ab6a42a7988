<script lang="ts">
  import { t } from '../locale';
  import Segments from '../ui/Segments.svelte';
  import Row from './Row.svelte';
  import { theme } from './theme.svelte';
</script>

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
