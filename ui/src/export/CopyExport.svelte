<!-- Copies a figure or a table as it would be exported. -->
<script lang="ts">
  import type { ExportRequest } from '../backend';
  import { CopyButton } from '../controls';
  import { pictureOf, textOf } from './content';

  const { request, class: look }: { request: ExportRequest; class?: string } = $props();
  const isPicture = $derived(request.format === 'png');

  function content(): Promise<string | Blob> {
    const asked = $state.snapshot(request);
    return isPicture ? pictureOf(asked) : textOf(asked);
  }
</script>

<CopyButton
  what={isPicture ? 'the figure' : 'it as text'}
  type={isPicture ? 'image/png' : 'text/plain'}
  {content}
  class={look}
/>
