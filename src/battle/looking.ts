/** Pauses before each look, so that a slow one never overlaps the next. Returns the function that stops it. */
export function keepLooking(pauseMs: number, look: () => Promise<void>): () => void {
  let isOver = false;
  let timer: NodeJS.Timeout;
  const again = () => {
    if (!isOver) timer = setTimeout(() => void look().then(again), pauseMs);
  };
  again();
  return () => {
    isOver = true;
    clearTimeout(timer);
  };
}
