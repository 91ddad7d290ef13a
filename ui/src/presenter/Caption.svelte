<!-- The lines under the picture: a lesson's step or its question, or else what the call does. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import type { StepView } from '../backend';
  import type { Needs } from '../session';
  import { captionOf, detailOf } from './captions';

  const CAPTIONS: Partial<Record<StepView, string>> = {
    eviction: 'The same session, replayed under a budget.',
    profile: 'Where the tokens and the money went.',
  };

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'lesson'> & {
    presenting: boolean;
    /** A slide offers no key or button. */
    isSlide: boolean;
    onadvance: (direction: 1 | -1) => void;
    onstop: () => void;
  };

  const { session, viewState, playhead, lesson, presenting, isSlide, onadvance, onstop }: Props =
    $props();
  const slide = $derived(lesson.slideOnScreen);
  /** The call at which this picture was first drawn. */
  const opening = untrack(() => playhead.index);
  const last = $derived(lesson.slides.length - 1);

  const [caption, detail] = $derived.by(() => {
    if (slide)
      return slide.isQuestion ? [slide.step.question, ''] : [slide.step.caption, slide.step.detail];
    if (!playhead.frame) return ['No call yet.', ''];
    const isHidden = session.privacy === 'structure' && playhead.index === opening;
    const hint = 'Only the structure is shown. R reveals the text, with secrets masked.';
    const ofView = CAPTIONS[viewState.view];
    const [line, more] = ofView
      ? [ofView, '']
      : [captionOf(playhead.frame, session), detailOf(playhead.frame, session)];
    return [line, isHidden && !isSlide ? hint : more];
  });
</script>

<section
  class={['caption inline rigid regular', { presenting, asks: slide?.isQuestion }]}
  aria-label="The caption"
  data-beat="{lesson.position + 1}/{last + 1}"
>
  <p class="grows wraps" aria-live="polite">
    <strong>{caption}</strong>
    {#if detail}<span>{detail}</span>{/if}
  </p>
  {#if presenting && !isSlide}
    <!-- Without a keyboard there would be no way on, and none out. -->
    <nav class="touch inline" aria-label="Presenting">
      <button aria-label="Back" onclick={() => onadvance(-1)}>‹</button>
      <button aria-label="Next" onclick={() => onadvance(1)}>›</button>
      <button aria-label="Stop presenting" onclick={onstop}>×</button>
    </nav>
  {/if}
  {#if last >= 0 && presenting}
    <span class="progress" style:width="{(100 * (lesson.position + 1)) / (last + 1)}%"></span>
  {:else if last >= 0}
    <nav class="inline" aria-label="The lesson's steps">
      <button
        aria-label="Previous step"
        disabled={lesson.position === 0}
        onclick={() => lesson.goTo(lesson.position - 1)}
      >
        ‹
      </button>
      <button
        class="number"
        title="Show this step again"
        onclick={() => lesson.goTo(lesson.position)}
      >
        Step {lesson.slide?.number} of {lesson.slides[last]?.number}
      </button>
      <button
        aria-label="Next step"
        disabled={lesson.position === last}
        onclick={() => lesson.goTo(lesson.position + 1)}
      >
        ›
      </button>
    </nav>
  {/if}
</section>

<style>
  .caption {
    position: relative;
    gap: 1rem;
    min-height: 3.1rem;
    padding: 0.15rem var(--margin);
    background: var(--bar);
    color: var(--on-bar);
  }

  p {
    display: grid;
  }

  strong {
    font-size: 1.12rem;
  }

  .asks strong {
    color: var(--glow);
  }

  .presenting {
    min-height: 5.4rem;
    font-size: 1.15rem;
  }

  .presenting p {
    gap: 0.25rem;
  }

  .presenting strong {
    font-size: 1.48rem;
  }

  .progress {
    position: absolute;
    inset: auto auto 0 0;
    height: 0.2rem;
    background: var(--glow);
  }

  nav {
    gap: 0.6rem;
  }

  .touch {
    display: none;
  }

  @media (any-pointer: coarse) {
    .touch {
      display: flex;
    }

    .presenting {
      flex-wrap: wrap;
      gap: 0.3rem 1rem;
      padding-block: 0.4rem;
    }

    .presenting p {
      flex-basis: 14rem;
    }
  }

  nav [aria-label] {
    width: 2rem;
    height: 2rem;
    border: 1px solid var(--on-bar);
    border-radius: 50%;
    font-size: 1.3rem;
    line-height: 1;
    text-align: center;
  }

  :focus-visible {
    outline-color: var(--glow);
  }
</style>
