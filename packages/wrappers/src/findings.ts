import { type Panel, Signal, type View } from "@redoubt/arena-enterprise";
import type { Wrapper } from "@redoubt/sim-core";

/** Appends one field for each signal, with a bit for each entry of `Layout.hosts`. */
function withSignals(view: View, signals: Record<string, Signal>, ...more: Panel[]): View {
  const panels = Object.entries(signals).map(
    ([name, signal]): Panel => ({ name, shows: "signal", signal, zones: view.zones }),
  );
  return { ...view, panels: [...view.panels, ...panels, ...more] };
}

/** Where this tick's Analyse found a file. */
export const fileInfo: Wrapper<View> = {
  name: "file-info",
  arrange: (view) => withSignals(view, { files: Signal.File }),
};

/** What lies behind this tick's alerts and findings, and how the defender's last action stands. */
export const alertDetail: Wrapper<View> = {
  name: "alert-detail",
  arrange: (view) =>
    withSignals(
      view,
      {
        userFiles: Signal.UserFile,
        rootFiles: Signal.RootFile,
        exploitAlerts: Signal.ExploitAlert,
        scanAlerts: Signal.ScanAlert,
        sshAlerts: Signal.SshAlert,
        alertSources: Signal.AlertSource,
      },
      { name: "lastAction", shows: "outcome" },
    ),
};
