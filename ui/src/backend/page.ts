// Answers from the data inside an exported page.
import { nearest } from '../format';
import type { Failure, PageAnswers, PageContent, PageEviction, Update } from '../generated/types';
import { positionIn } from '../layout/layout';
import { bytesOf, textOf } from './embedded';
import { present } from './full-screen';
import type {
  Answers,
  Backend,
  Handlers,
  ProgramAnswers,
  ProgramQueries,
  Queries,
} from './contract';

const NOT_INCLUDED: Failure = {
  kind: 'not_included',
  message: 'This export does not include this call. Open the log in ctxview.',
};

const sessions = JSON.parse(textOf('page-content')) as [PageContent, ...PageContent[]];
const allAnswers = unpack(textOf('page-views'));
let content = sessions[0];
let revision = 0;
let listen: (update: Update) => void = () => undefined;

async function unpack(base64: string): Promise<PageAnswers[]> {
  const bytes = bytesOf(base64);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(stream).json()) as PageAnswers[];
}

async function ownAnswers(): Promise<PageAnswers | undefined> {
  const at = sessions.indexOf(content);
  return (await allAnswers)[at];
}

function keyOf(query: object): string {
  return JSON.stringify(Object.entries(query).sort(([a], [b]) => (a < b ? -1 : 1)));
}

async function stored<Kind extends keyof Queries>(
  kind: Kind,
  query: Queries[Kind],
): Promise<Answers[Kind]> {
  const key = keyOf(query);
  const answers = (await ownAnswers())?.answers;
  const found = answers?.find(([asked]) => asked.kind === kind && keyOf(asked.query) === key);
  return found ? (found[1].value as Answers[Kind]) : Promise.reject(NOT_INCLUDED);
}

async function evictionAt(
  wanted: number | null,
  phrase: string | null,
): Promise<PageEviction | undefined> {
  const budget = nearest(content.budgets, wanted ?? content.opening_budget);
  const held = (await ownAnswers())?.evictions.filter(({ view }) => view.budget === budget);
  return held?.find((each) => each.phrase === phrase) ?? held?.[0];
}

/** The requests with too many queries to store an answer for each. */
const COMPUTED: Handlers<Queries, Answers> = {
  async turn_to({ thread }) {
    // As in the app, the update comes only after the asker has gone on.
    await Promise.resolve();
    content = sessions.find(({ update }) => update.thread === thread) ?? content;
    listen({ ...content.update, sessions: sessions[0].update.sessions, revision: ++revision });
    return null;
  },
  texts: async ({ blocks }) => blocks.map((id) => content.details[id]?.text ?? ''),
  async tokens({ blocks }) {
    const held = (await ownAnswers())?.tokens;
    return Promise.all(blocks.map((id) => held?.[id] ?? Promise.reject(NOT_INCLUDED)));
  },
  async block_detail({ block, call }) {
    const detail = content.details[block];
    return detail ? { ...detail, position: positionIn(content.update.session, block, call) } : null;
  },
  async simulate({ query: { budget, strategies, fact } }) {
    const asked = revision;
    const replay = (await ownAnswers())?.replay ?? null;
    const held = await evictionAt(budget, fact && 'phrase' in fact ? fact.phrase : null);
    if (!held) return null;
    const { lanes, fact_blocks: blocks } = held.view;
    const view = {
      ...held.view,
      lanes: strategies.flatMap((name) => lanes.filter((lane) => lane.strategy.name === name)),
      fact_blocks: fact && 'block' in fact ? [fact.block] : blocks,
    };
    return { revision: asked, replay, view };
  },
  async find_prompts({ search }) {
    const words = search.toLowerCase().split(/\s+/);
    const hasWords = (id: number): boolean =>
      words.every((word) => content.details[id]?.text.toLowerCase().includes(word));
    const prompts = (await stored('profile', { range: null }))?.prompts ?? [];
    return prompts.flatMap(({ number, block, words }) =>
      block !== null && hasWords(block) ? [{ number, block, words, is_typed: true }] : [],
    );
  },
  sweep: async () => (await ownAnswers())?.sweep ?? null,
  async digest_text({ strategy, budget, digest }) {
    if (strategy !== 'summarise') return 'This export includes only the digests of Summarise.';
    return (await evictionAt(budget, null))?.digests[digest] ?? null;
  },
};

/** What the page can do in a program's place. */
const IN_BROWSER: Handlers<ProgramQueries, ProgramAnswers> = {
  load_preferences: async () => ({ theme: 'system', text_size: 100, reduced_motion: false }),
  async parse_number({ text, least, most }) {
    const number = /^\s*\d+(,\d{3})*\s*$/.test(text) ? Number(text.replaceAll(',', '')) : NaN;
    if (number >= least && number <= (most ?? Infinity)) return number;
    throw new Error(`Type a whole number from ${least} to ${most}.`);
  },
  present,
};

export const backend: Backend = {
  budgets: () => content.budgets,
  explains: (call) => content.explained_calls.includes(call),

  async start(receive) {
    receive({ type: 'show', reference: '' });
    return [];
  },
  async openSession(reference, _, receive) {
    listen = receive;
    await backend.ask('turn_to', { thread: reference.split('#')[1] ?? null });
  },
  followNotes: () => Promise.reject(NOT_INCLUDED),
  forStage() {
    throw NOT_INCLUDED;
  },

  ask: (kind, query) => COMPUTED[kind]?.(query) ?? stored(kind, query),
  askProgram: (kind, query) => IN_BROWSER[kind]?.(query) ?? Promise.reject(NOT_INCLUDED),
};
