// Writes a small Claude Code log, row by row.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';

export class Log {
  #rows = 0;
  #tokens = 3000;
  model = 'claude-haiku-4-5';

  constructor(path, fields = {}) {
    this.path = path;
    this.fields = {
      sessionId: 'main',
      cwd: '/lab/orchard',
      timestamp: '2026-03-01T09:00:00Z',
      ...fields,
    };
    mkdirSync(dirname(path), { recursive: true });
  }

  /** The next row as a line of text, without writing it. */
  line(type, message, more = {}) {
    const parentUuid = this.#rows > 0 ? `${this.path} ${this.#rows}` : null;
    const uuid = `${this.path} ${++this.#rows}`;
    return `${JSON.stringify({ parentUuid, ...this.fields, type, message, uuid, ...more })}\n`;
  }

  replyLine(content) {
    return this.line('assistant', {
      id: `msg-${this.#rows}`,
      model: this.model,
      content,
      usage: this.usage(),
    });
  }

  usage() {
    return { input_tokens: (this.#tokens += 1000) };
  }

  write(text) {
    appendFileSync(this.path, text);
    return this;
  }

  prompt(text) {
    return this.write(this.line('user', { role: 'user', content: text }));
  }

  answer(text) {
    return this.write(this.replyLine([{ type: 'text', text }]));
  }

  /** A call that reads a file, and the result. */
  read(file, text = `the text of ${file}`) {
    const id = `read-${this.#rows}`;
    this.write(
      this.replyLine([{ type: 'tool_use', id, name: 'Read', input: { file_path: file } }]),
    );
    const content = [{ type: 'tool_result', tool_use_id: id, content: text }];
    return this.write(this.line('user', { role: 'user', content }));
  }
}

/** A log whose usage follows its text, with a cache that expires. */
export class BilledLog extends Log {
  /** Each call's total. */
  inputs = [];
  /** At Haiku 4.5's list prices. */
  haikuDollars = 0;
  #characters = 0;
  #cached = 0;

  line(type, message, more) {
    this.#characters += JSON.stringify(message?.content ?? '').length;
    return super.line(type, message, more);
  }

  usage() {
    const [input, read] = [5000 + Math.round(this.#characters / 3.3), this.#cached];
    this.inputs.push((this.#cached = input));
    this.haikuDollars += (0.1 * read + 1.25 * (input - read) + 5 * 20) / 1e6;
    return {
      input_tokens: 0,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: input - read,
      output_tokens: 20,
    };
  }

  wait(seconds) {
    this.fields.timestamp = new Date(
      Date.parse(this.fields.timestamp) + 1000 * seconds,
    ).toISOString();
    if (seconds > 300) this.#cached = 0;
    return this;
  }

  compact(summary) {
    [this.#characters, this.#cached] = [0, 5000];
    this.write(this.line('system', undefined, { subtype: 'compact_boundary', parentUuid: null }));
    return this.write(
      this.line('user', { role: 'user', content: summary }, { isCompactSummary: true }),
    );
  }
}

/** Lines of about ten tokens, of which no two in a session are the same. */
export function numberedLines(name, lines) {
  const line = (_, at) => `Tree ${at + 1} of ${name} bears fruit.`;
  return Array.from({ length: lines }, line).join('\n');
}

/** A session whose calls grow by about as much as the log reports, with blocks of very mixed sizes. */
export function longLog(path, prompts) {
  const log = new Log(path);
  for (let prompt = 1; prompt <= prompts; prompt++) {
    log.prompt(`Survey field ${prompt}`);
    [1, 20, 2, 290, 70].forEach((lines, at) => {
      const name = `row-${prompt}-${at + 1}`;
      log.read(`/lab/orchard/${name}.txt`, numberedLines(name, lines));
    });
    log.answer(`Field ${prompt} is surveyed.`);
  }
  return log;
}
