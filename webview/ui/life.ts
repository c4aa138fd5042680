/** For a part of a view that is drawn again and again: each call ends the last life, and begins another. */
export function successiveLives(view: AbortSignal): () => AbortSignal {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    return AbortSignal.any([view, current.signal]);
  };
}
