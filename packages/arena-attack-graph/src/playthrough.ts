import type { Playthrough, Seed } from "@redoubt/sim-core";
import {
  createResolver,
  describeCredential,
  describeProfile,
  parseWords,
  quoted,
  usageOf,
} from "./naming.ts";
import { StepRecorder } from "./replay/recorder.ts";
import { ENDINGS, PRIVILEGES, rounded, tellStep } from "./replay/story.ts";
import type { Engine } from "./rules/engine.ts";

export function playByHand(engine: Engine, seed: Seed): Playthrough {
  const { network, knowledge, machines } = engine;
  const { names, isWeb } = network;
  const ports = names.ports.slice(0, network.connectPorts);
  const resolve = createResolver(engine);
  const recorder = new StepRecorder(engine);
  engine.reset(seed, 0);
  recorder.begin();

  const line = (title: string, items: readonly string[]) =>
    items.length > 0 ? [`${title}: ${items.join(", ")}`] : [];

  /** As much as the observation and the mask tell. */
  function describeNode(node: number): string[] {
    const { name, remoteSlots } = network.nodes[node];
    const local = names.local.filter(
      (_, index) => machines.isOwned(node) && machines.find(node, true, index),
    );
    const remote = remoteSlots.flatMap((index) =>
      isWeb && index >= 0 && !machines.isOwned(node) ? names.remote[index] : [],
    );
    return [
      `${quoted(name)}${machines.isOwned(node) ? ` (${PRIVILEGES[machines.privileges[node]]})` : ""}`,
      ...line(
        "   has",
        names.properties.filter((_, property) => knowledge.knows(node, property)),
      ),
      ...line("   local", local.map(quoted)),
      ...line("   remote", remote.map(quoted)),
    ];
  }

  return {
    help: usageOf(isWeb),
    get isOver() {
      return engine.ending !== null;
    },
    describe: () => [
      ...knowledge.nodes.toArray().flatMap(describeNode),
      ...line(
        "Cached",
        knowledge.credentials.toArray().map((each) => describeCredential(engine, each)),
      ),
      ...line(
        "Profiles",
        isWeb ? knowledge.users.toArray().map((user) => describeProfile(engine, user)) : [],
      ),
      ...line("Remote vulnerabilities to try", isWeb ? [] : names.remote.map(quoted)),
      ...line("Ports", ports.map(quoted)),
      ...(knowledge.hasLocalAddress ? ["The local address is unlocked."] : []),
    ],
    names: () =>
      [
        ...["local", "remote", "connect", ...names.local, ...names.remote, ...ports],
        ...knowledge.nodes.toArray().map((node) => network.nodes[node].name),
        ...knowledge.secrets.toArray().map((secret) => names.secrets[secret]),
        ...knowledge.users.toArray().map((user) => names.users[user]),
      ].map(quoted),
    parse: parseWords,
    step(given) {
      const { action, title } = resolve(given);
      const frame = recorder.step(action, title);
      machines.changed.length = 0;
      const { reward, raw, trigger } = frame;
      const { ending } = engine;
      return {
        result: { reward, raw, done: ending !== null, trigger, ending },
        story: tellStep(frame, machines.step, false),
      };
    },
    summarise: () => [
      ...(engine.ending === null ? [] : [ENDINGS[engine.ending]]),
      `Score ${rounded(engine.score)} after step ${machines.step}; the raw rewards sum to ${rounded(engine.rawTotal)}.`,
      ...Object.entries(engine.tracker.byName()).flatMap(([point, steps]) =>
        line(`${point} fired at step`, steps.map(String)),
      ),
    ],
  };
}
