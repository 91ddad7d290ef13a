// A seeded Claude Code session of any size: one line for each part of a reply, and results logged twice.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const UNLOGGED_TOKENS = 15_000;
const BYTES_PER_TOKEN = 2.5;
const LINES_PER_WRITE = 500;

export class Generator {
  calls = 0;
  tokens = UNLOGGED_TOKENS;
  bytes = 0;
  #lines = [];
  #parent = null;
  #time;

  /** It compacts past `compactAt` tokens. A tool's result has up to `resultLines` lines. */
  constructor(path, writer, { compactAt = 160_000, resultLines = 250, project = 'orchard' } = {}) {
    Object.assign(this, { path, writer, compactAt, resultLines });
    this.fields = { cwd: `/lab/${project}`, sessionId: this.#uuid(), version: '2.1.50' };
    this.#time = Date.UTC(2026, 0, writer.between(1, 300));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
  }

  /** Adds prompts and their calls until `isDone` says so. */
  growUntil(isDone) {
    while (!isDone(this)) {
      this.prompt();
      for (let left = this.writer.between(2, 14); left > 0 && !isDone(this); left--)
        this.#useTools();
      this.answer();
      if (this.#lines.length > LINES_PER_WRITE) this.flush();
    }
    return this.flush();
  }

  flush() {
    appendFileSync(this.path, this.#lines.splice(0).join(''));
    return this;
  }

  prompt(sentences = 2) {
    return this.#userRow(this.writer.prose(sentences));
  }

  answer(sentences = 5) {
    return this.#reply([{ type: 'text', text: this.writer.prose(sentences) }]);
  }

  #useTools() {
    const { writer } = this;
    const uses = Array.from({ length: writer.pick([1, 1, 1, 1, 2, 3]) }, () => this.#toolUse());
    const remark = writer.random() < 0.6 ? [{ type: 'text', text: writer.prose(2) }] : [];
    this.#reply([...remark, ...uses.map(({ call }) => call)]);
    for (const { call, output } of uses) {
      const content = [{ type: 'tool_result', tool_use_id: call.id, content: output }];
      this.#userRow(content, { toolUseResult: { stdout: output } });
    }
  }

  #toolUse() {
    const { writer } = this;
    const lines = writer.between(3, this.resultLines);
    const [name, input, output] =
      writer.random() < 0.8
        ? ['Read', { file_path: `${this.fields.cwd}/${writer.path()}` }, writer.code(lines)]
        : ['Bash', { command: `git log --oneline ${writer.path()}` }, writer.commits(lines >> 1)];
    return { call: { type: 'tool_use', id: `toolu_${writer.hex(24)}`, name, input }, output };
  }

  #reply(parts) {
    if (this.tokens > this.compactAt) this.#compact();
    const id = `msg_${this.writer.hex(24)}`;
    const usage = { input_tokens: 3, cache_read_input_tokens: this.tokens - 3, output_tokens: 90 };
    for (const part of parts) {
      const message = { model: 'claude-opus-4-6', id, role: 'assistant', content: [part], usage };
      this.#row('assistant', { requestId: `req_${id}`, message });
    }
    this.calls++;
    return this.#carry(parts);
  }

  #compact() {
    this.#row('system', {
      parentUuid: null,
      logicalParentUuid: this.#parent,
      subtype: 'compact_boundary',
      compactMetadata: { trigger: 'auto', preTokens: this.tokens },
    });
    this.tokens = UNLOGGED_TOKENS;
    this.#userRow(this.writer.prose(100), { isCompactSummary: true });
  }

  #userRow(content, fields = {}) {
    this.#row('user', { message: { role: 'user', content }, ...fields });
    return this.#carry(content);
  }

  #carry(content) {
    this.tokens += Math.round(JSON.stringify(content).length / BYTES_PER_TOKEN);
    return this;
  }

  #row(type, fields) {
    const uuid = this.#uuid();
    const timestamp = new Date((this.#time += 2000)).toISOString();
    const row = { parentUuid: this.#parent, isSidechain: false, ...this.fields, type };
    this.#lines.push(`${JSON.stringify({ ...row, uuid, timestamp, ...fields })}\n`);
    this.bytes += Buffer.byteLength(this.#lines.at(-1));
    this.#parent = uuid;
  }

  #uuid() {
    return [8, 4, 4, 4, 12].map((digits) => this.writer.hex(digits)).join('-');
  }
}
