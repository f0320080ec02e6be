#!/usr/bin/env node
// The command's first file. The rest loads later, so that it is checked for and cached.
import module from "node:module";
import { join } from "node:path";

// Beside the code: in the shared temporary folder, another user could fill it.
module.enableCompileCache(join(import.meta.dirname, ".compile-cache"));
await import("./main.ts");
