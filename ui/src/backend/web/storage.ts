// What the browser keeps for the web page from one visit to the next.
import { openDB, type DBSchema, type IDBPDatabase } from 'idb';

interface Schema extends DBSchema {
  /** Settings, drafts and masked phrases, as the app would write them. */
  files: { key: string; value: { path: string; text: string } };
  folders: { key: string; value: { name: string; handle: FileSystemDirectoryHandle } };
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
