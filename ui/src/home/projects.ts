import type { SessionEntry } from '../backend';

export interface ListedSession {
  session: SessionEntry;
  /** 0 for a session, 1 for its sub-agents, and so on. */
  depth: number;
}

export interface Project {
  path: string;
  name: string;
  sessions: ListedSession[];
}

/** Groups sessions, which come newest first, by project. A match brings its parents and sub-agents along. */
export function projectsOf(sessions: readonly SessionEntry[], search: string): Project[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ title, project, format, ref }: SessionEntry): boolean => {
    const text = `${title} ${project} ${format} ${lastPart(ref)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const children = new Map<string | null, SessionEntry[]>();
  for (const session of sessions) {
    const siblings = children.get(session.parent) ?? [];
    siblings.push(session);
    children.set(session.parent, siblings);
  }

  const seen = new Set<string>();
  const withSubAgents = (
    session: SessionEntry,
    depth: number,
    parentMatches: boolean,
  ): ListedSession[] => {
    if (seen.has(session.ref)) return [];
    seen.add(session.ref);
    const isMatch = parentMatches || matches(session);
    const below = (children.get(session.ref) ?? []).flatMap((child) =>
      withSubAgents(child, depth + 1, isMatch),
    );
    return isMatch || below.length > 0 ? [{ session, depth }, ...below] : [];
  };

  const projects = new Map<string, Project>();
  // The second pass finds sessions that name each other as parents.
  for (const session of [...(children.get(null) ?? []), ...sessions]) {
    const listed = withSubAgents(session, 0, false);
    if (listed.length === 0) continue;
    const path = session.project;
    const key = folderKey(path);
    const project = projects.get(key) ?? { path, name: lastPart(path), sessions: [] };
    project.sessions.push(...listed);
    projects.set(key, project);
  }
  return [...projects.values()];
}

/** One spelling for a folder. The path's form tells its system, since a log may come from any. */
function folderKey(path: string): string {
  const isWindows = /^([a-z]:|\\\\|\/\/)/i.test(path);
  if (!isWindows) return path.replace(/(.)\/+$/, '$1');
  const plain = path
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/UNC\//i, '//')
    .replace(/^\/\/\?\//, '')
    .replace(/\/+$/, '');
  // Inside a WSL distribution, case matters.
  const [, distribution, inside] = /^\/\/wsl(?:\$|\.localhost)\/([^/]+)(.*)/i.exec(plain) ?? [];
  return distribution ? `//wsl$/${distribution.toLowerCase()}${inside}` : plain.toLowerCase();
}

export function lastPart(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}
