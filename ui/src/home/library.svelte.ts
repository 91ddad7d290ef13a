import type { Course, LessonEntry, Listing, Talk } from '../backend';
import { Figures } from './figures.svelte';
import type { Order } from './sorting';

/** What the start screen lists. It outlasts that screen. */
export class Library {
  courses = $state.raw<Course[]>([]);
  talks = $state.raw<Talk[]>([]);
  labs = $state.raw<LessonEntry[]>([]);
  places = $state.raw<string[]>([]);
  /** Null while the places are being read. */
  listing = $state.raw<Listing | null>(null);
  /** How many files have yet to be read for the listing. */
  unread = $state(0);
  /** Null until the user chooses. */
  tab = $state<'lessons' | 'talks' | 'labs' | 'sessions' | null>(null);
  readonly figures = new Figures();
  order = $state.raw<Order>({ by: 'date', isReversed: false });

  setPlaces(places: string[]): void {
    this.places = places;
    if (this.listing?.sessions.length === 0) this.listing = null;
  }
}
