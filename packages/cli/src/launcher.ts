#!/usr/bin/env node
// The command's first file. The rest loads later, so that it is checked for and cached.
import module from "node:module";

module.enableCompileCache();
await import("./main.ts");
