import { alertDetail, fileInfo } from "./findings.ts";
import { alignedPadding, padding } from "./padding.ts";
import { cyborg, rawEvents } from "./raw-events.ts";

/** In the order in which they apply, however a bundle lists them. */
export const enterpriseWrappers = [
  alignedPadding,
  padding,
  fileInfo,
  alertDetail,
  rawEvents,
  cyborg,
];
