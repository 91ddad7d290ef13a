<!-- A file or folder to read, typed or chosen. -->
<script lang="ts">
  import { files } from '../backend/files';

  interface Props {
    kind: 'file' | 'folder';
    label: string;
    action: string;
    path?: string;
    onchoose: (path: string) => unknown;
  }

  let { kind, label, action, path = $bindable(''), onchoose }: Props = $props();

  async function browse(): Promise<void> {
    const chosen = await files.pick(kind);
    if (chosen !== null) onchoose((path = chosen));
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onchoose(path.trim());
  }
</script>

<form class="path path-row" onsubmit={submit}>
  <input
    class="field"
    type="text"
    aria-label={label}
    placeholder={label}
    spellcheck="false"
    bind:value={path}
  />
  <button class="button" type="button" onclick={browse}>Browse…</button>
  <button class="button" disabled={path.trim() === ''}>{action}</button>
</form>
