<script lang="ts">
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import { preferences } from './preferences.svelte';
  import Row from './Row.svelte';

  const { shell } = useServices();
  const id = $props.id();
  const words = t.settings.notifications;
  let isOn = $derived(preferences.current.notifications);
  let problem = $state('');
  const wasOff = !preferences.current.notifications;

  async function choose(wanted: boolean) {
    [isOn, problem] = [wanted, ''];
    try {
      await preferences.choose('notifications', wanted);
    } catch (error) {
      [isOn, problem] = [!wanted, messageOf(error)];
    }
  }

  // The shell does not ask while it is silenced, so this waits for the setting to arrive.
  $effect(() => {
    if (wasOff && preferences.current.notifications) shell.askToNotify?.();
  });
</script>

<Row
  {id}
  label={words.title}
  hint={isOn && shell.isBlocked?.() ? words.blocked : words.hint}
  keywords={['notifications', words.hint]}
  {problem}
>
  <input
    {id}
    type="checkbox"
    role="switch"
    aria-describedby="{id}-hint"
    bind:checked={() => isOn, choose}
  />
</Row>
