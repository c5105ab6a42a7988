<script lang="ts">
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { shortId } from './landings';
  import MessageDialog from './MessageDialog.svelte';

  interface Props {
    /** A session's checkout, or a worktree. */
    target: { sessionId: string } | { folder: string; name: string };
    onclose: () => void;
  }

  const { target, onclose }: Props = $props();
  const { backend, toasts } = useServices();

  async function submit(message: string) {
    const { commit } = await backend.call('commit/create', { target, message });
    toasts.note(t.commit.done(shortId(commit)));
  }
</script>

<MessageDialog
  title={t.commit.title}
  verb={t.commit.title}
  load={() => backend.call('commit/draft', { target })}
  {submit}
  {onclose}
/>
