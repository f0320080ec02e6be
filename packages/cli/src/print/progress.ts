import { type Progress, printable } from "@redoubt/league";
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
  let done = 0;
  let timer: NodeJS.Timeout | undefined;
  return {
    begin(label, episodes) {
      done = 0;
      timer = setTimeout(
        () => bar.start(episodes, done, { label: printable(label) }),
        DELAY_MILLISECONDS,
      );
    },
    advance(episodes) {
      done += episodes;
      if (bar.isActive) bar.update(done);
    },
    end() {
      clearTimeout(timer);
      bar.stop();
    },
  };
}
