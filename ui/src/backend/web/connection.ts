import type { AppEvent, Update } from '../../generated/types';
import type { FromWorker, Job, Port, WebAnswers, WebQueries } from './messages';

/** One window's line to the worker, which answers in the order in which it was asked. */
export class Connection {
  onevent: (event: AppEvent) => void = () => undefined;
  onupdate: (update: Update) => void = () => undefined;
  onprogress: (share: number) => void = () => undefined;

  readonly #port: Port;
  readonly #waiting = new Map<number, [(value: never) => void, (cause: unknown) => void]>();
  #lastId = 0;

  constructor(port: Port) {
    this.#port = port;
    port.onmessage = ({ data }) => this.#receive(data as FromWorker);
  }

  send<Value>(job: Job, handedOver: Transferable[] = []): Promise<Value> {
    const id = ++this.#lastId;
    this.#port.postMessage({ ...job, id }, handedOver);
    return new Promise((done, fail) => this.#waiting.set(id, [done, fail]));
  }

  /** JSON also carries Svelte's state, which a message cannot. */
  async ask<Value>(type: 'ask' | 'ask_program', kind: string, query: unknown): Promise<Value> {
    const answer = await this.send<string>({ type, kind, json: JSON.stringify(query) });
    return (JSON.parse(answer) as { value: Value }).value;
  }

  askWeb<Kind extends keyof WebQueries>(
    kind: Kind,
    query: WebQueries[Kind],
  ): Promise<WebAnswers[Kind]> {
    return this.ask('ask_program', kind, query);
  }

  #receive(message: FromWorker): void {
    if (message.type === 'progress') return this.onprogress(message.share);
    if ('json' in message) {
      const listen = message.type === 'update' ? this.onupdate : this.onevent;
      return listen(JSON.parse(message.json) as never);
    }
    const [done, fail] = this.#waiting.get(message.id) ?? [];
    this.#waiting.delete(message.id);
    if (message.type === 'answer') done?.(message.value as never);
    else fail?.(message.failure);
  }
}
