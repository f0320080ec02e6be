import { type Bundle, SubmissionError, zipBundle } from "@redoubt/runner";
import { InputError, messageOf } from "@redoubt/sim-core";
import type { UploadReceipt } from "./api.ts";

/** Returns the server's receipt, and the page on which the score will appear. */
export async function upload(
  server: string,
  token: string,
  bundle: Bundle,
): Promise<UploadReceipt & { url: string }> {
  if (!/^https?:\/\//i.test(server) || !URL.canParse(server))
    throw new InputError("--server takes a URL, such as http://localhost:8420");
  // Said here, since fetch's own complaint would print the token.
  if (!/^\w+$/.test(token.trim()))
    throw new InputError("give your team's token, from the organiser, in REDOUBT_TOKEN or --token");
  const { origin } = new URL(server);
  const response = await fetch(`${origin}/api/uploads`, {
    method: "POST",
    headers: { authorization: `Bearer ${token.trim()}`, "content-type": "application/zip" },
    body: await zipBundle(bundle),
    redirect: "error",
  }).catch((error: Error) => {
    throw new InputError(`${origin}: cannot be reached: ${messageOf(error.cause ?? error)}`);
  });
  const answer = (await response.json().catch(() => null)) as
    | (Partial<UploadReceipt> & { message?: string })
    | null;
  if (response.status === 201 && answer?.boards) {
    const url = `${origin}/boards/${encodeURIComponent(answer.boards[0])}/entries/${answer.bundle}`;
    return { ...(answer as UploadReceipt), url };
  }
  const message =
    answer?.message ?? `it answered ${response.status}, and not as a Redoubt server does`;
  if (response.status === 422) throw new SubmissionError("invalid", message);
  throw new InputError(`${origin}: ${message}`);
}
