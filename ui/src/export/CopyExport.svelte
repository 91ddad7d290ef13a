<!-- Copies a figure or a table as it would be exported. -->
<script lang="ts">
  import { askDesktop, type ExportRequest } from '../backend';
  import { CopyButton } from '../controls';
  import { pngOf } from '../draw';

  const { request, class: look }: { request: ExportRequest; class?: string } = $props();
  const isPicture = $derived(request.format === 'png');

  async function content(): Promise<string | Blob> {
    const asked = $state.snapshot({ ...request, format: isPicture ? 'svg' : request.format });
    const text = await askDesktop('document_text', {
      document: { kind: 'export', request: asked },
    });
    return isPicture ? pictureOf(text) : text;
  }

  async function pictureOf(svg: string): Promise<Blob> {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    await image.decode();
    const canvas = document.createElement('canvas');
    [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
    canvas.getContext('2d')?.drawImage(image, 0, 0);
    return pngOf(canvas);
  }
</script>

<CopyButton
  what={isPicture ? 'the figure' : 'it as text'}
  type={isPicture ? 'image/png' : 'text/plain'}
  {content}
  class={look}
/>
