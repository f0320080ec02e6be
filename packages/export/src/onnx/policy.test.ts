import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chooseGame } from "@redoubt/league";
import { encodePolicy, openModel, openPolicy, parameterCount } from "@redoubt/policy";
import { bundleOf, locateBundle, readBundle, readPolicy } from "@redoubt/runner";
import { describeWith, ONNX_PYTHON } from "@redoubt/runner/testing/bundles";
import { DecisionRows, playChunk, Random, streamWords } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { onnxOfPolicy } from "./policy.ts";

const RUN = `
import json, sys, numpy, onnx, onnxruntime
onnx.checker.check_model(sys.argv[1], full_check=True)
session = onnxruntime.InferenceSession(sys.argv[1])
outputs = session.run(None, {"features": numpy.array(json.load(sys.stdin), "float32")})
names = [output.name for output in session.get_outputs()]
metadata = session.get_modelmeta().custom_metadata_map
print(json.dumps({"names": names, "rows": numpy.hstack(outputs).tolist(), "metadata": metadata}))`;

const RUN_IN_TURN = `
import json, sys, numpy, onnx, onnxruntime
onnx.checker.check_model(sys.argv[1], full_check=True)
session = onnxruntime.InferenceSession(sys.argv[1])
memory = numpy.zeros((4, 3), "float32")
answers = []
for features in numpy.array(json.load(sys.stdin), "float32").reshape(5, 4, -1):
    *outputs, memory = session.run(None, {"features": features, "memory": memory})
    answers += numpy.hstack(outputs).ravel().tolist()
print(json.dumps(answers))`;

const shipped = (name) => readBundle(locateBundle(name));

/** Some of the rows that the policy is asked in an episode, each with the answer that it is scored by. */
async function playedRows(bundle) {
  const { game } = await chooseGame({}, bundle);
  const batch = game.createBatch(1, bundle.manifest.wrappers);
  const { policy } = await readPolicy(bundle, bundle.manifest.policy);
  const opened = await openPolicy(policy, game.side, batch);
  using model = opened.model;
  const forward = model.forward.bind(model);
  const played = [];
  model.forward = (rows, first) => {
    const outputs = forward(rows, first);
    // The flat network's file takes the observation itself.
    const asked = rows.featuresFrom(first ?? 0).subarray(0, rows.inputs);
    const seen = batch.agents[rows.seats[first ?? 0]].observations;
    played.push({
      features: [...(policy.network === "flat" ? seen : asked)],
      outputs: outputs.slice(0, rows.outputs),
    });
    return outputs;
  };
  await playChunk(batch, opened.team, { seed: 0, first: 0, count: 1 });
  return played.slice(0, 200);
}

describeWith("onnxruntime")("onnxruntime", () => {
  test.each([
    ["ppo-per-host", ["logits", "value"]],
    ["ppo-flat", ["logits", "value"]],
    ["deep-q", ["action_values"]],
    ["deep-q-web", ["action_values"]],
  ])("gives the outputs of %s, whose every input and choice is named", async (name, outputs) => {
    const bundle = await shipped(name);
    const path = join(folderWith({}), "policy.onnx");
    writeFileSync(path, await onnxOfPolicy(bundle, {}));
    const played = await playedRows(bundle);
    const input = JSON.stringify(played.map(({ features }) => features));
    const options = { input, encoding: "utf8", maxBuffer: 2 ** 28 };
    const { names, rows, metadata } = JSON.parse(
      execFileSync(ONNX_PYTHON, ["-c", RUN, path], options),
    );

    expect(names).toEqual(outputs);
    expect(rows.length).toBeGreaterThan(5);
    const [{ features, outputs: answer }] = played;
    expect(rows[0]).toHaveLength(answer.length - 2 + outputs.length);
    let worst = 0;
    for (const [row, values] of rows.entries()) {
      for (const [cell, value] of values.entries())
        worst = Math.max(worst, Math.abs(value - played[row].outputs[cell]));
    }
    expect(worst).toBeLessThan(1e-4);
    expect(new Set(JSON.parse(metadata.features)).size).toBe(features.length);
    expect(new Set(JSON.parse(metadata.choices)).size).toBe(answer.length - 1);
  });

  test.each([[[32, 7, 6]], [[32, 7, 5, 6]]])("follows memory and pooling in %j", async (sizes) => {
    const random = new Random(streamWords(0, 0, "test", 1));
    const noise = (length) => Float32Array.from({ length }, () => random.next() - 0.4);
    const shape = { sizes, memory: 3, pooling: true };
    const policy = { network: "per-host", ...shape, parameters: noise(parameterCount(shape)) };
    const { files } = await shipped("ppo-per-host");
    const bundle = bundleOf(new Map([...files, ["policy.safetensors", encodePolicy(policy)]]), "");
    const path = join(folderWith({}), "policy.onnx");
    writeFileSync(path, await onnxOfPolicy(bundle, {}));

    const rows = new DecisionRows(32, 5);
    for (let decision = 0; decision < 5; decision++) {
      rows.seats[decision] = 0;
      rows.addRows(noise(4 * 32), new Int32Array(4 * 5));
    }
    const options = { input: JSON.stringify([...rows.featuresFrom(0)]), encoding: "utf8" };
    using model = await openModel(policy, "wasm");
    expect(JSON.parse(execFileSync(ONNX_PYTHON, ["-c", RUN_IN_TURN, path], options))).toEqual(
      [...model.forward(rows)].map((value) => expect.closeTo(value, 4)),
    );
  });
});

test.each([
  ["sentinel", {}, "sentinel is a program, and only a trained policy has a network"],
  ["tabular-q", {}, "tabular-q is not a perceptron"],
  ["deep-q-web", { scenario: "toy-ctf" }, "needs an attack graph of the web variant"],
])("%s with %j is refused", async (name, choice, message) => {
  await expect(onnxOfPolicy(await shipped(name), choice)).rejects.toThrow(message);
});
