<script lang="ts">
  import type { Paint } from '../draw/paints';
  import Swatch from '../draw/Swatch.svelte';
  import type { Segment } from '../session/segments';

  const NAMES: [Paint, string][] = [
    ['remainder', 'not in this log'],
    ['system', 'system'],
    ['tool_definitions', 'tools'],
    ['instructions', 'instructions'],
    ['memory', 'memory'],
    ['skills', 'skills'],
    ['environment', 'harness'],
    ['reminders', 'reminders'],
    ['other', 'other'],
    ['user', 'prompts'],
    ['assistant', 'replies'],
    ['thinking', 'thinking'],
    ['tool_calls', 'tool calls'],
    ['tool_results', 'results'],
    ['retrieval', 'retrieved'],
  ];

  const { history }: { history: Segment[] } = $props();
  const present = $derived(
    NAMES.filter(([paint]) =>
      history.some((segment) => segment.paint === paint && segment.tokens > 0),
    ),
  );
</script>

<ul>
  {#each present as [paint, name] (paint)}
    <li><Swatch {paint} />{name}</li>
  {/each}
  <li><span class="ghost"></span>gone</li>
  <li><span class="tick"></span>budget</li>
  <li><span class="ring"></span>miss</li>
</ul>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0.1rem 0.8rem;
    font-size: 0.8rem;
  }

  li {
    display: flex;
    align-items: center;
    gap: 0.3rem;
  }

  .tick {
    width: 0.15em;
    height: 1.12em;
    background: var(--ink);
  }

  .ring {
    width: 0.9em;
    height: 0.9em;
    border: 0.2em solid var(--alert);
    border-radius: 50%;
  }

  .ghost {
    width: 1.6em;
    height: 1.12em;
    background: linear-gradient(#cde8e0 45%, var(--quiet) 45% 56%, #cde8e0 56%);
  }
</style>
