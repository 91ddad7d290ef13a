// Writes a small Claude Code log, row by row.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';

export class Log {
  #rows = 0;
  #tokens = 3000;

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
  line(type, message) {
    const parentUuid = this.#rows > 0 ? `${this.path} ${this.#rows}` : null;
    const uuid = `${this.path} ${++this.#rows}`;
    return `${JSON.stringify({ parentUuid, ...this.fields, type, message, uuid })}\n`;
  }

  replyLine(content) {
    const usage = { input_tokens: (this.#tokens += 1000) };
    return this.line('assistant', {
      id: `msg-${this.#rows}`,
      model: 'claude-haiku-4-5',
      content,
      usage,
    });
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
