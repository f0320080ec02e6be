import { useEffect, useRef, useState } from "preact/hooks";

export const SPEEDS = [2, 8, 30];

export type Playback = ReturnType<typeof usePlayback>;

/** Moves through frames 0 to `last`. Whatever the reader does to the position also pauses. */
export function usePlayback(at: number, last: number, seek: (at: number) => void) {
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(SPEEDS[1]);
  const stage = useRef<HTMLDivElement | null>(null);
  useEffect(() => {
    if (at === last) setPlaying(false);
    const timer = isPlaying && at < last ? setTimeout(seek, 1000 / speed, at + 1) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, speed, at]);

  function stepTo(wanted: number): void {
    setPlaying(false);
    if (wanted >= 0 && wanted <= last) seek(wanted);
  }
  return {
    ...{ at, last, isPlaying, speed, setSpeed, stage, stepTo },
    toggle(): void {
      if (at === last) seek(0);
      setPlaying(!isPlaying);
    },
    /** For links that lie away from the picture: it brings that into view, and what the moment is about. */
    visit(wanted: number): void {
      stepTo(wanted);
      requestAnimationFrame(() => {
        stage.current?.scrollIntoView();
        stage.current?.querySelector("[data-is-subject]")?.scrollIntoView({ block: "nearest" });
      });
    },
  };
}
