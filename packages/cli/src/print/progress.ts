import { type Progress, printable } from "@redoubt/sim-core";
import cliProgress from "cli-progress";

/** Short runs show no bar. */
const DELAY_MILLISECONDS = 700;

/** A bar on standard error, if that is a terminal. */
export function progressBar(): Progress | undefined {
  if (!process.stderr.isTTY) return undefined;
  const bar = new cliProgress.SingleBar(
    {
      format: "{bar} {value}/{total} episodes, {eta_formatted} left  {label}",
      barsize: 24,
      clearOnComplete: true,
      linewrap: true,
    },
    cliProgress.Presets.shades_classic,
  );
  return (label, episodes) => {
    let done = 0;
    const show = () => bar.start(episodes, done, { label: printable(label) });
    const timer = setTimeout(show, DELAY_MILLISECONDS);
    return {
      advance(more) {
        done += more;
        if (bar.isActive) bar.update(done);
      },
      [Symbol.dispose]() {
        clearTimeout(timer);
        bar.stop();
      },
    };
  };
}
