import type { BlockList } from "node:net";
import type { Calendar, Schedule } from "../schedule.ts";
import type { Endpoint } from "./notation.ts";
import type { Target } from "./target-file.ts";

/** What can be known of a game without its targets. */
export interface GameOutline {
  path: string;
  /** The file's name, under which the rounds are stored. */
  name: string;
  teams: string[];
  schedule: Calendar;
}

/** What a game file and its target files say, checked. */
export interface GameConfig extends GameOutline {
  schedule: Schedule;
  concurrency: number;
  listen: Endpoint;
  allow: BlockList;
  targets: Target[];
}
