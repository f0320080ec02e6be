import * as fc from "fast-check";

// A property test that fails must fail again on the next run.
fc.configureGlobal({ seed: 4 });
