// A submission to CAGE Challenge 4, as it is: a folder with `submission.py`, and no manifest.

export const CHALLENGE_ENTRY = "submission.py";

/** It shows more than any other wrapper, so only these entries have it. It also marks them. */
export const CHALLENGE_WRAPPER = "cyborg";

export const CHALLENGE_COMMAND = [
  "python3",
  "-m",
  "redoubt.cyborg",
  "-m",
  "redoubt.cyborg.contest",
];

/** Whether a manifest, a stored bundle or a lineup's player is that of a challenge submission. */
export const isChallenge = ({ wrappers }: { wrappers: readonly string[] }) =>
  wrappers.includes(CHALLENGE_WRAPPER);

/** Its code is not run for this, so only a constant that is plain text on one line is found. */
export function challengeManifest(entry: Uint8Array): object {
  const source = new TextDecoder().decode(entry);
  const constant = (name: string, maxLength: number) => {
    const assignment = `^[ \\t]{0,80}${name}(?: ?: ?str)? ?= ?(?:\\(\\s{0,80})?`;
    const text = source.match(new RegExp(`${assignment}(["'])(.{1,1000}?)\\1`, "m"))?.[2];
    return text?.trim().slice(0, maxLength).toWellFormed() || undefined;
  };
  return {
    name: constant("NAME", 100) ?? "challenge submission",
    team: constant("TEAM", 100),
    technique: constant("TECHNIQUE", 1000),
    challenge: true,
  };
}
