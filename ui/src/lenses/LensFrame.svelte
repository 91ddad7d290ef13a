<!-- The sequence through the chosen lens. -->
<script lang="ts">
  import Picker from '../chrome/Picker.svelte';
  import { type } from '../draw/type.svelte';
  import Sequence from '../sequence/Sequence.svelte';
  import type { Stage } from '../session/stage.svelte';
  import ChatLens from './ChatLens.svelte';
  import { LENSES, TEMPLATES } from './choices';
  import { LAYERS } from './layers';
  import LogLens from './LogLens.svelte';
  import MessageArray from './MessageArray.svelte';
  import PlainLens from './PlainLens.svelte';
  import RolesLens from './RolesLens.svelte';
  import TemplateLens from './TemplateLens.svelte';

  const WITHOUT_ROWS = {
    chat: ChatLens,
    plain: PlainLens,
    roles: RolesLens,
    messages: MessageArray,
    template: TemplateLens,
    log: LogLens,
    sent: null,
    layers: null,
    cache: null,
  };

  const { stage }: { stage: Stage } = $props();
  const frame = $derived(stage.playhead.frame);
  const Lens = $derived(frame && WITHOUT_ROWS[stage.lens]);
</script>

<section aria-label="The sequence" data-lens={stage.lens}>
  {#if frame && !type.presenting}
    <header class="panel-head">
      <h2 class={['heading clipped', { spare: stage.lens === 'layers' }]}>
        {stage.lens === 'chat' ? 'What the person saw' : 'What the model receives'}
      </h2>
      <Picker
        label="Lens"
        value={stage.lens}
        choices={LENSES}
        onchoose={(lens) => (stage.lens = lens)}
      />
      {#if stage.lens === 'template'}
        <Picker
          label="Template"
          value={stage.template}
          choices={TEMPLATES}
          onchoose={(template) => (stage.template = template)}
        />
      {:else if stage.lens === 'layers'}
        <Picker
          label="Down to"
          value={stage.layer}
          choices={LAYERS.map((name, at) => [at + 1, name])}
          onchoose={(layer) => (stage.layer = layer)}
        />
      {:else if !Lens}
        <button class="link" onclick={() => (stage.unfolded = !stage.unfolded)}>
          {stage.unfolded ? 'Fold' : 'List all'}
        </button>
      {/if}
    </header>
  {/if}
  {#if Lens && frame}<Lens {stage} {frame} />{:else}<Sequence {stage} />{/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  header {
    justify-content: start;
  }

  h2 {
    flex-shrink: 9;
  }

  .link {
    margin-left: auto;
  }

  /* Two pickers need its room. */
  @container screen (width < 68rem) {
    .spare {
      display: none;
    }
  }
</style>
