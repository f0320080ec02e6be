import { HostMark, Signal } from "../src/rules/codes.ts";
import { hostIn } from "./batch.ts";
import { decoyServices } from "./scenario.ts";

/** How a host stands, in one call, since a central critic reads every host in every tick. */
export function hostMarks(slot: i32, index: i32): i32 {
  const host = hostIn(slot, index);
  if (!host.isPresent) return 0;
  let marks: i32 = HostMark.Present;
  let foothold = host.foothold;
  while (foothold !== null) {
    marks |= HostMark.Held | (foothold.isAnchor ? HostMark.Anchored : 0);
    if (foothold.isPhished) marks |= HostMark.Phished;
    foothold = foothold.next;
  }
  if (host.isRooted) marks |= HostMark.Root;
  if (host.files & Signal.UserFile) marks |= HostMark.UserFile;
  if (host.files & Signal.RootFile) marks |= HostMark.RootFile;
  if (host.running & decoyServices) marks |= HostMark.Decoy;
  if (host.installed & ~host.running) marks |= HostMark.Impacted;
  if (host.failureOdds > 0) marks |= HostMark.Worn;
  return marks;
}
