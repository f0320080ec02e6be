import { pickBundle } from "@redoubt/league";
import { type Bundle, SubmissionError, zipBundle } from "@redoubt/runner";
import { InputError, messageOf, unknownName } from "@redoubt/sim-core";
import type { TeamUploads, UploadReceipt } from "./api.ts";

/** A competition's server, and a team's token for it. */
export interface Account {
  server: string;
  token: string;
}

async function ask<Answer>(
  { server, token }: Account,
  method: string,
  path: string,
  zip?: Buffer,
): Promise<Answer> {
  if (!/^https?:\/\//i.test(server) || !URL.canParse(server))
    throw new InputError("--server takes a URL, such as http://localhost:8420");
  // Said here, since fetch's own complaint would print the token.
  if (!/^\w+$/.test(token.trim()))
    throw new InputError("give your team's token, from the organiser, in REDOUBT_TOKEN or --token");
  const { origin } = new URL(server);
  const response = await fetch(`${origin}/api${path}`, {
    method,
    headers: {
      authorization: `Bearer ${token.trim()}`,
      ...(zip && { "content-type": "application/zip" }),
    },
    body: zip as Uint8Array<ArrayBuffer> | undefined,
    redirect: "error",
  }).catch((error: Error) => {
    throw new InputError(`${origin}: cannot be reached: ${messageOf(error.cause ?? error)}`);
  });
  const answer = (await response.json().catch(() => null)) as { message?: string } | null;
  if (response.ok && answer) return answer as Answer;
  const message =
    answer?.message ??
    (response.status === 413
      ? "the zip is too large for the proxy in front of it; tell the organiser"
      : `it answered ${response.status}, and not as a Redoubt server does`);
  if (response.status === 422) throw new SubmissionError("invalid", message);
  throw new InputError(`${origin}: ${message}`);
}

/** Returns the server's receipt, and the page on which the score will appear. */
export async function upload(
  account: Account,
  bundle: Bundle,
): Promise<UploadReceipt & { url: string }> {
  const receipt = await ask<UploadReceipt>(account, "POST", "/uploads", await zipBundle(bundle));
  const page = `/boards/${encodeURIComponent(receipt.boards[0])}/entries/${receipt.bundle}`;
  return { ...receipt, url: new URL(page, account.server).href };
}

/** Makes one of the team's uploads its finalist, given its name or the start of its hash. */
export async function chooseOnServer(account: Account, reference: string) {
  const { uploads } = await ask<TeamUploads>(account, "GET", "/uploads");
  const known = uploads.map(({ submission, bundle }) => ({ name: submission, hash: bundle }));
  const chosen = pickBundle(known, reference);
  if (chosen === undefined)
    throw new InputError(unknownName("upload", reference, new Set(known.map(({ name }) => name))));
  await ask(account, "PUT", `/finalist/${chosen.hash}`);
  return chosen;
}
