// What the browser keeps for the web page from one visit to the next. Other pages of the site can
// read it, and in Chromium so can any other file that is opened from the disk.
import { openDB, type DBSchema, type IDBPDatabase } from 'idb';

interface Schema extends DBSchema {
  /** Settings, drafts and masked phrases, as `crates/web` has sealed them. */
  files: { key: string; value: { path: string; text: string } };
  /** Never a folder's handle, with which another page could read the logs. */
  folders: { key: string; value: { name: string; dialog: string } };
}

let opened: Promise<IDBPDatabase<Schema> | null> | undefined;

/** Null where the browser refuses, as some do in a private window. */
export function storage(): Promise<IDBPDatabase<Schema> | null> {
  const open = async (): Promise<IDBPDatabase<Schema>> =>
    openDB<Schema>('ctxview', 1, {
      upgrade(database) {
        database.createObjectStore('files', { keyPath: 'path' });
        database.createObjectStore('folders', { keyPath: 'name' });
      },
    });
  return (opened ??= open().catch(() => null));
}
