<!-- The session's words as the presenter will show them, for a lecturer to check beforehand. -->
<script lang="ts">
  import type { ExportRequest } from '../backend';
  import { Sheet } from '../controls';
  import Review from './Review.svelte';

  type Props = { shown: Omit<ExportRequest, 'format' | 'view' | 'privacy'>; onclose: () => void };

  const { shown, onclose }: Props = $props();
</script>

<Sheet title="What masking hides" wide {onclose}>
  <div class="stack modest">
    <p class="quiet">
      This is the text that the presenter reveals. What you mask here is also masked in every export
      and hand-in of this session.
    </p>
    <Review
      document={{
        kind: 'export',
        request: { ...shown, format: 'lesson', view: 'call', privacy: 'masked' },
      }}
      hasWords
      --review-height="60vh"
    />
  </div>
</Sheet>
