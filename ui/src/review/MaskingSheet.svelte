<!-- The session's words as the presenter will show them, for a lecturer to check beforehand. -->
<script lang="ts">
  import { Sheet } from '../controls';
  import Review from './Review.svelte';

  const { onclose }: { onclose: () => void } = $props();
</script>

<Sheet title="What masking hides" wide {onclose}>
  <div class="stack modest">
    <p class="quiet">
      This is the text that the presenter reveals. What you mask here is also masked in every export
      and hand-in of this session.
    </p>
    <Review
      document={{
        kind: 'lesson',
        plan: { privacy: 'masked', title: null, calls: null, steps: null },
      }}
      hasWords
      --review-height="60vh"
    />
  </div>
</Sheet>
