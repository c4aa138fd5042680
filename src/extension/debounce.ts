/** Runs `work` once things have been quiet for `delayMs`. */
export function debounced(delayMs: number, work: () => unknown): (() => void) & { dispose(): void } {
  let timer: NodeJS.Timeout | undefined;
  const dispose = () => clearTimeout(timer);
  const request = () => {
    dispose();
    timer = setTimeout(work, delayMs);
  };
  return Object.assign(request, { dispose });
}
