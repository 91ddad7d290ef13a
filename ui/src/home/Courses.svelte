<script lang="ts">
  import type { Course } from '../backend';

  const { courses, onopen }: { courses: Course[]; onopen: (reference: string) => void } = $props();
</script>

<div class="courses">
  {#each courses as { title, lessons }, number (title)}
    <section>
      <h2>{number + 1}. {title}</h2>
      {#each lessons as lesson (lesson.ref)}
        <button class="lesson" data-ref={lesson.ref} onclick={() => onopen(lesson.ref)}>
          <strong>{lesson.title}</strong>
          <span class="quiet">{lesson.description}</span>
        </button>
      {/each}
    </section>
  {/each}
</div>

<style>
  .courses {
    flex: 1 1 0;
    margin: 0 -1.2rem 0 -0.3rem;
    padding: 0.3rem 1.2rem 1rem 0.3rem;
    overflow-y: auto;
  }

  section {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr));
    gap: 0.45rem;
    margin-bottom: 1.1rem;
  }

  h2 {
    grid-column: 1 / -1;
    font-size: 1.1rem;
  }

  .lesson {
    display: grid;
    align-content: start;
    gap: 0.15rem;
    padding: 0.55rem 0.75rem;
    border: 1px solid var(--line);
    border-radius: 0.45rem;
    background: var(--card);
  }

  .lesson:hover {
    border-color: var(--ink);
  }

  span {
    font-size: var(--small);
  }
</style>
