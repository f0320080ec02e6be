import { alertDetail, fileInfo } from "./findings.ts";
import { alignedPadding, padding } from "./padding.ts";

/** In the order in which they apply, however a bundle lists them. */
export const enterpriseWrappers = [alignedPadding, padding, fileInfo, alertDetail];
