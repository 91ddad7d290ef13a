<!-- Saves a document. Anything but an earlier export is replaced only after a question. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';

  import { askProgram, type Document } from '../backend';
  import SaveForm from './SaveForm.svelte';

  type Props = Omit<ComponentProps<typeof SaveForm>, 'write'> & { document: Document };

  const { document, ...form }: Props = $props();

  function write(path: string, isAgreed: boolean): Promise<unknown> {
    const query = { document: $state.snapshot(document), path, is_agreed: isAgreed };
    return askProgram('save_document', query);
  }
</script>

<SaveForm {...form} {write} />
