import { Select } from "../parts/select.tsx";
import type { ArenaViewerProps } from "./view.ts";

type Props = Pick<ArenaViewerProps<unknown>, "agents" | "view" | "show">;

/** The seat of the agent whose view it is, or null for the truth. */
export function viewpointIn({ agents, view }: Omit<Props, "show">): number | null {
  const seat = agents.indexOf(view.as ?? "");
  return seat < 0 ? null : seat;
}

export function ViewpointSelect({ agents, view, show }: Props) {
  return (
    <Select
      label="Show"
      value={agents.find((name) => name === view.as) ?? ""}
      options={[["", "The truth"], ...agents.map((name) => [name, `What ${name} saw`] as const)]}
      onChoose={(as) => show({ as })}
    />
  );
}
