import { mirror, type OtherSimulator, type View } from "@redoubt/arena-enterprise";
import { chooseGame } from "@redoubt/league";
import {
  type Bundle,
  checkFit,
  isChallenge,
  type Limits,
  type Machine,
  openOnBatch,
  runOf,
} from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";

/** How an exported bundle is run. */
export interface CyborgOptions extends Pick<Machine, "python" | "trust"> {
  limits?: Partial<Limits>;
}

/** Readies a bundle to play the challenge's game, confined as ever, on a mirror of `cyborg`. */
export async function openMirrored(bundle: Bundle, options: CyborgOptions, cyborg: OtherSimulator) {
  const { name, arena, side = "blue", wrappers } = bundle.manifest;
  if (isChallenge(bundle.manifest))
    throw new InputError(`${name} is a challenge submission already, and CybORG takes it as it is`);
  if (arena !== "enterprise" || side !== "blue") {
    const plays = arena === "enterprise" ? side : `the ${arena} arena`;
    throw new InputError(
      `${name} plays ${plays}, and CybORG takes only a defender of the enterprise arena`,
    );
  }
  const { game } = await chooseGame({ scenario: "cage4" }, bundle);
  checkFit(bundle, game);

  const views: View[] = [];
  const noteView = { name: "note-view", arrange: (view: View) => void views.push(view) };
  const batch = mirror(game.createBatch(1, [...wrappers, noteView]), views, cyborg);
  return openOnBatch({ bundle }, runOf(game.match, 0, 1, options.limits), batch, options);
}
