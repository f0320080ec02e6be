import { SubmissionError, unzipBundle } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import { type CyborgOptions, openMirrored } from "./mirrored-session.ts";
import { type Link, RemoteCyborg } from "./remote-cyborg.ts";

/** Of what an exported submission.py and the relay say to each other. */
export const RELAY_VERSION = 1;

/** The first request. Its answer is empty, and says that the bundle is ready. */
interface Hello {
  version: number;
  options: CyborgOptions;
  /** The zip, in base64. */
  bundle: string;
}

/** Plays a bundle in the episodes of the CybORG at the other end of the link, until that hangs up. */
export async function relay(link: Link, log: (printed: string) => void): Promise<void> {
  const hello = link.receive() as Hello | null;
  if (hello?.version !== RELAY_VERSION)
    throw new InputError('this release needs another submission.py; run "redoubt export" again');
  const bundle = await unzipBundle(Buffer.from(hello.bundle, "base64"), "bundle.zip");
  const cyborg = new RemoteCyborg(link);
  await using session = await openMirrored(bundle, hello.options, cyborg);
  cyborg.answer({});
  for (let episode = 0; cyborg.isThere; episode++) {
    const result = await session.play({ seed: 0, first: episode, count: 1 });
    log(result.log);
    if ("failure" in result)
      throw new SubmissionError(result.failure.status, result.failure.message);
  }
}
