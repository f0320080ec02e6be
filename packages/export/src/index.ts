export { relay } from "./cyborg/relay.ts";
export { cyborgSubmission } from "./cyborg/submission.ts";
export { onnxOfPolicy } from "./onnx/policy.ts";
