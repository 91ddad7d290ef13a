<!-- What stands beside the sequence: the chosen panel, or the selected block. -->
<script lang="ts">
  import Picker from '../chrome/Picker.svelte';
  import { type } from '../draw/type.svelte';
  import Inspector from '../inspector/Inspector.svelte';
  import { nameOf, PANELS } from '../lenses/choices';
  import MessageArray from '../lenses/MessageArray.svelte';
  import type { Stage } from '../session/stage.svelte';
  import Files from './Files.svelte';
  import Find from './Find.svelte';
  import Growth from './Growth.svelte';
  import Layers from './Layers.svelte';
  import Loop from './Loop.svelte';
  import Sizes from './Sizes.svelte';
  import Skills from './Skills.svelte';
  import Tenants from './Tenants.svelte';
  import Tools from './Tools.svelte';
  import Versions from './Versions.svelte';
  import WindowMap from './WindowMap.svelte';

  const BODIES = {
    tenants: Tenants,
    loop: Loop,
    growth: Growth,
    find: Find,
    files: Files,
    versions: Versions,
    tools: Tools,
    skills: Skills,
    sizes: Sizes,
    map: null,
    messages: null,
  };

  const { stage }: { stage: Stage } = $props();
  const { motion, counted, frame } = $derived(stage.playhead);
  const showsLayers = $derived(stage.panel === 'tenants' && stage.lens === 'layers');
  const Body = $derived(showsLayers ? Layers : BODIES[stage.panel]);
  const hasMap = $derived(
    stage.panel === 'map' || (stage.panel === 'tenants' && !type.presenting && !showsLayers),
  );
</script>

<section class="side" aria-label="The panel" data-panel={stage.panel}>
  {#if stage.selected !== null}
    {#if motion && hasMap && !type.presenting}<div class="strip">
        <WindowMap {stage} {motion} />
      </div>{/if}
    <Inspector {stage} id={stage.selected} />
  {:else if motion && counted && frame}
    {#if type.presenting}
      <h2>{showsLayers ? 'Layer by layer' : nameOf(PANELS, stage.panel)}</h2>
    {:else}
      <header class="panel-head">
        <Picker
          label="Panel"
          value={stage.panel}
          choices={showsLayers
            ? [['tenants', 'Layer by layer'] as const, ...PANELS.slice(1)]
            : PANELS}
          onchoose={(panel) => (stage.panel = panel)}
        />
      </header>
    {/if}
    {#if hasMap}<WindowMap {stage} {motion} />{/if}
    {#if Body}
      <Body {stage} frame={stage.panel === 'tenants' ? counted : frame} />
    {:else if stage.panel === 'messages'}
      <MessageArray {stage} {frame} narrow />
    {/if}
  {/if}
</section>

<style>
  section,
  .strip {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    font-size: var(--text);
  }

  section > :global(aside) {
    flex: 1 1 0;
  }

  .strip {
    flex: 0 0 5rem;
    margin-bottom: 0.4rem;
  }

  h2 {
    margin-bottom: 0.4rem;
    font-size: 1.15rem;
  }
</style>
