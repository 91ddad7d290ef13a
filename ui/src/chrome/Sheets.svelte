<!-- The dialogs that belong to no view. -->
<script lang="ts">
  import type { AppState } from '../app-state.svelte';
  import AppearanceForm from '../appearance/AppearanceForm.svelte';
  import { SHORTCUTS } from '../session/shortcuts';
  import type { Stage } from '../session/stage.svelte';
  import Sheet from './Sheet.svelte';

  const { app, stage }: { app: AppState; stage: Stage | null } = $props();
  const onclose = (): void => void (app.sheet = null);
</script>

{#if app.sheet === 'keys'}
  <Sheet title="Keys" wide {onclose}>
    <div class="groups">
      {#each SHORTCUTS as [title, shortcuts] (title)}
        <section>
          <h3 class="heading">{title}</h3>
          <dl>
            {#each shortcuts as { help: [keys, action] } (keys)}
              <dt class="figure">{keys}</dt>
              <dd>{action}</dd>
            {/each}
          </dl>
        </section>
      {/each}
    </div>
  </Sheet>
{:else if app.sheet === 'appearance'}
  <Sheet title="Appearance" {onclose}><AppearanceForm /></Sheet>
{:else if app.sheet === 'problems' && stage}
  <Sheet title="What could not be read" {onclose}>
    <dl>
      {#each stage.session.latest.session.problems as { line, message }, index (index)}
        <dt class="figure">{line === null ? '' : `line ${line}`}</dt>
        <dd>{message}</dd>
      {/each}
    </dl>
  </Sheet>
{/if}

<style>
  .groups {
    columns: 22rem;
    column-gap: 2rem;
    font-size: var(--text);
  }

  /* It is for the lecturer and not for the back row, and must fit without scrolling. */
  :global([data-presenting]) .groups {
    columns: 2;
    font-size: 0.72rem;
    --small: 0.72rem;
  }

  section {
    padding-bottom: 0.9rem;
    break-inside: avoid;
  }

  dl {
    display: grid;
    grid-template-columns: minmax(5.6rem, auto) 1fr;
    gap: 0.25rem 1rem;
    margin-top: 0.3rem;
  }

  dt {
    font-weight: 600;
  }
</style>
