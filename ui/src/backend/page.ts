// Answers from the data inside an exported page.
import { nearest } from '../format';
import { positionIn } from '../layout/layout';
import type { Answers, Backend, QuestionOf } from './contract';
import type {
  BlockDetail,
  BlockId,
  ByteView,
  CompactionView,
  Course,
  EvictionQuery,
  EvictionReply,
  HomeEvent,
  Options,
  PageContent,
  PageEviction,
  PageViews,
  Preferences,
  Privacy,
  Question,
  StrategyName,
  Sweep,
  ViewerUpdate,
} from './types';

const NOT_HELD = 'A page holds this view of a long session only at its steps and its last call.';

function keyOf(question: Question): string {
  return JSON.stringify(Object.entries(question).sort(([a], [b]) => (a < b ? -1 : 1)));
}

async function unpack(base64: string): Promise<PageViews[]> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(stream).json()) as PageViews[];
}

class PageBackend implements Backend {
  readonly desktop = null;
  readonly #sessions: [PageContent, ...PageContent[]];
  readonly #views: Promise<PageViews[]>;
  #content: PageContent;
  #revision = 0;
  #listen: (update: ViewerUpdate) => void = () => undefined;

  constructor(sessions: [PageContent, ...PageContent[]], views: Promise<PageViews[]>) {
    this.#sessions = sessions;
    this.#views = views;
    this.#content = sessions[0];
  }

  budgets(): readonly number[] {
    return this.#content.budgets;
  }

  async start(listen: (event: HomeEvent) => void): Promise<Course[]> {
    listen({ type: 'show', reference: '' });
    return [];
  }

  async preferences(): Promise<Preferences> {
    return { theme: 'system', text_size: 100, reduced_motion: false };
  }

  present(on: boolean): Promise<void> {
    return on ? document.documentElement.requestFullscreen() : document.exitFullscreen();
  }

  openSession(
    reference: string,
    _: Privacy,
    listen: (update: ViewerUpdate) => void,
  ): Promise<void> {
    this.#listen = listen;
    return this.turnTo(reference.split('#')[1] ?? null);
  }

  async turnTo(thread: string | null): Promise<void> {
    // As in the window, the update comes only after the asker has gone on.
    await Promise.resolve();
    this.#content = this.#sessions.find(({ update }) => update.thread === thread) ?? this.#content;
    this.#listen({ ...this.#content.update, revision: ++this.#revision });
  }

  async explain<Kind extends keyof Answers>(asked: QuestionOf<Kind>): Promise<Answers[Kind]> {
    const question: Question = asked;
    if (question.kind === 'openings')
      return question.blocks.map((id) => this.#content.openings[id] ?? '') as Answers[Kind];
    const key = keyOf(question);
    const found = (await this.#own())?.answers.find(([each]) => keyOf(each) === key);
    return found ? (found[1].value as Answers[Kind]) : Promise.reject(NOT_HELD);
  }

  async blockDetail(block: BlockId, call: number): Promise<BlockDetail | null> {
    const { details, update } = this.#content;
    const detail = details[block];
    return detail ? { ...detail, position: positionIn(update.session, block, call) } : null;
  }

  async bytes(call: number): Promise<ByteView | null> {
    return (await this.#own())?.bytes[call] ?? Promise.reject(NOT_HELD);
  }

  async simulate({ budget, strategies, fact }: EvictionQuery): Promise<EvictionReply | null> {
    const revision = this.#revision;
    const replay = (await this.#own())?.replay ?? null;
    const held = await this.#eviction(budget, fact && 'phrase' in fact ? fact.phrase : null);
    if (!held) return null;
    const { lanes, fact_blocks: blocks } = held.view;
    const view = {
      ...held.view,
      lanes: strategies.flatMap((name) => lanes.filter((lane) => lane.strategy.name === name)),
      fact_blocks: fact && 'block' in fact ? [fact.block] : blocks,
    };
    return { revision, replay, view };
  }

  async sweep(): Promise<Sweep | null> {
    return (await this.#own())?.sweep ?? null;
  }

  async compaction(call: number): Promise<CompactionView | null> {
    return (await this.#own())?.compactions.find((each) => each.call === call) ?? null;
  }

  async digestText(
    strategy: StrategyName,
    budget: number,
    _: Options,
    digest: number,
  ): Promise<string | null> {
    if (strategy !== 'summarise') return 'A page holds only the digests of Summarise.';
    return (await this.#eviction(budget, null))?.digests[digest] ?? null;
  }

  async #own(): Promise<PageViews | undefined> {
    const at = this.#sessions.indexOf(this.#content);
    return (await this.#views)[at];
  }

  async #eviction(wanted: number | null, phrase: string | null): Promise<PageEviction | undefined> {
    const budget = nearest(this.budgets(), wanted ?? this.#content.opening_budget);
    const held = (await this.#own())?.evictions.filter(({ view }) => view.budget === budget);
    return held?.find((each) => each.phrase === phrase) ?? held?.[0];
  }
}

function textOf(id: string): string {
  return document.getElementById(id)?.textContent ?? '';
}

export const backend: Backend = new PageBackend(
  JSON.parse(textOf('page-content')),
  unpack(textOf('page-views')),
);
