import { pngOf } from '../../draw';
import type { Picture } from '../deck';
import type { Writer } from './writer';

export class PngWriter implements Writer {
  readonly #files: Blob[] = [];

  async add({ canvas }: Picture): Promise<void> {
    this.#files.push(await pngOf(canvas));
  }

  async finish(): Promise<Blob[]> {
    return this.#files;
  }
}
