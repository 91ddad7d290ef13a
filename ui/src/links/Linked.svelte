<!-- One of our sentences, in which each call's number is a link. -->
<script lang="ts">
  import { getQueryScope } from '../session';
  import { splitAtCalls } from './call-numbers';
  import { getLinks } from './links';

  const { text }: { text: string } = $props();
  const [{ session }, links] = [getQueryScope(), getLinks()];
</script>

{#each splitAtCalls(text, session.calls.length) as { text: words, call }, at (at)}
  {#if call === undefined}{words}{:else}<button
      class="to"
      data-call={call + 1}
      onclick={() => links.toCall(call)}
    >
      {words}
    </button>{/if}
{/each}
