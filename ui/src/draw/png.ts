export function pngOf(canvas: HTMLCanvasElement): Promise<Blob> {
  return new Promise((done, fail) =>
    canvas.toBlob((png) => (png ? done(png) : fail('The picture is too large.'))),
  );
}
