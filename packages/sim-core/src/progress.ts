/// <reference lib="esnext.disposable" preserve="true" />

/** Starts to show how far some episodes have come. Disposing of the result ends that. */
export type Progress = (label: string, episodes: number) => ProgressBar;

export interface ProgressBar extends Disposable {
  advance(episodes: number): void;
}
