import type { BlockList } from "node:net";
import type { Schedule } from "../schedule.ts";
import type { Endpoint } from "./notation.ts";
import type { Target } from "./target-file.ts";

/** What a game file and its target files say, checked. */
export interface GameConfig {
  path: string;
  /** The file's name, under which the rounds are stored. */
  name: string;
  teams: string[];
  schedule: Schedule;
  concurrency: number;
  listen: Endpoint;
  allow: BlockList;
  targets: Target[];
}
