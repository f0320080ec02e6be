import { fieldError } from "@redoubt/sim-core";
import { invalidUnless } from "../failure.ts";
import { bundlePath, type Files } from "./files.ts";
import { MANIFEST } from "./manifest.ts";
import { abridged, checkPaths } from "./paths.ts";

/** With our own arguments, it stays within the 128 KB that Linux always takes. */
const MAX_COMMAND_BYTES = 100_000;

/** Refuses a `command` bundle that no machine could unpack or start. Earlier releases stored such bundles. */
export function checkCommand(command: string[], files: Files): void {
  const [program] = command;
  const refuse = (problem: string) => fieldError(MANIFEST, "command", problem);
  invalidUnless(() => {
    checkPaths(files.keys(), "the bundle");
    if (Buffer.byteLength(command.join(" ")) > MAX_COMMAND_BYTES)
      throw refuse(`is over the limit of ${MAX_COMMAND_BYTES} bytes; put long text in a file`);
    if (program.trim() === "") throw refuse("must start with the name of a program");
    const isOwn = program.includes("/") && !/^(\/|\.\.\/|[a-z]:)/i.test(program);
    if (isOwn && !files.has(bundlePath(program)))
      throw refuse(`${abridged(program)} is not a file of the bundle; correct the name`);
  });
}
