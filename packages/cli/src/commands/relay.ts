import { relay } from "@redoubt/export";
import { Frame, jsonFrame, openStandardChannel } from "@redoubt/runner";
import { messageOf } from "@redoubt/sim-core";
import { command, Exit } from "../command.ts";

export default command(
  "relay",
  "Play a bundle for an exported submission.py, which starts this itself",
  (parser) => parser,
  async () => {
    // The whole thread waits for each request, so CybORG's time counts against no limit of the agents.
    const channel = openStandardChannel();
    const receive = () => JSON.parse(channel.receive()?.payload.toString() ?? "null");
    const send = (answer: object) => channel.send(jsonFrame(Frame.Query, answer));
    try {
      await relay({ receive, send }, (printed) => process.stderr.write(printed));
      return Exit.Done;
    } catch (error) {
      send({ error: messageOf(error) });
      return Exit.Failed;
    }
  },
);
