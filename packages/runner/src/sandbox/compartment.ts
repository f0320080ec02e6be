import { restoreObject } from "./gentle-lockdown.ts";
import "ses";
import { formatWithOptions } from "node:util";
import { type AgentFactory, InputError } from "@redoubt/sim-core";
import { MODULE_URL } from "./module-url.ts";

export interface Powers {
  random(): number;
  log(text: string): void;
}

/** Freezes every built-in object, so that agents can neither tamper with them nor signal through them. */
export function freezeBuiltIns(): void {
  restoreObject();
  lockdown({
    // Keeps V8's stack traces, which tell authors the line of their error.
    errorTaming: "unsafe",
    consoleTaming: "unsafe",
    errorTrapping: "none",
    unhandledRejectionTrapping: "none",
    reporting: "none",
  });
}

/**
 * Gives one agent its own compartment. Each call of the result runs the module afresh. The script is
 * evaluated only once, as a function, so that V8 keeps its optimised code; and the compartment's
 * global object is frozen, so that nothing can be carried from one call to the next.
 */
export function confine(code: string, powers: Powers): () => AgentFactory {
  const compartment = new Compartment();
  const globals = compartment.globalThis;
  const print = (...values: unknown[]) =>
    powers.log(`${formatWithOptions({ customInspect: false }, ...values)}\n`);
  Object.assign(globals, {
    Math: Object.defineProperties(
      {},
      {
        ...Object.getOwnPropertyDescriptors(globals.Math),
        random: { value: () => powers.random() },
      },
    ),
    console: { log: print, info: print, warn: print, error: print, debug: print },
    Float16Array,
    Float32Array,
    Float64Array,
    TextDecoder: utf8Decoder,
  });
  harden(globals);
  const run = compartment.evaluate(
    `(function (module, exports, globalThis) {\n${disguise(code)}\n})\n//# sourceURL=${MODULE_URL}`,
    { __rejectSomeDirectEvalExpressions__: false },
  );

  return () => {
    const module: { exports: { default?: unknown } } = { exports: {} };
    run(module, module.exports, Object.create(globals));
    const createAgent = module.exports?.default ?? module.exports;
    if (typeof createAgent !== "function") {
      throw new InputError("the entry must have a function as its default export");
    }
    return createAgent as AgentFactory;
  };
}

/** Stands in for Node's `TextDecoder`, whose objects lead to Node's own internals. */
const utf8Decoder = class TextDecoder {
  constructor(encoding = "utf-8") {
    if (!/^utf-?8$/i.test(encoding)) throw new RangeError("TextDecoder reads only UTF-8 here");
  }

  decode(bytes: Uint8Array | ArrayBuffer): string {
    try {
      return new globalThis.TextDecoder().decode(bytes);
    } catch {
      throw new TypeError("decode takes bytes");
    }
  }
};

/** SES refuses these spellings even inside a string. An escape keeps the string and breaks real code. */
function disguise(code: string): string {
  return code
    .replaceAll("-->", "--\\x3e")
    .replaceAll("<!--", "<!-\\x2d")
    .replace(/\bimport(?=\s*(\(|\/[/*]))/g, "\\u0069mport");
}
