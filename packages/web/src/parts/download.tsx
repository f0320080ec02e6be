import { useState } from "preact/hooks";
import { Problem } from "./page.tsx";

interface DownloadProps {
  name: string;
  /** A link could not carry the token, so the page fetches the file itself. */
  make(): Promise<Blob>;
  children: string;
}

export function Download({ name, make, children }: DownloadProps) {
  const [error, setError] = useState<Error>();
  async function save() {
    const href = URL.createObjectURL(await make());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
    setError(undefined);
  }
  return (
    <>
      <button type="button" onClick={() => save().catch(setError)}>
        {children}
      </button>
      <Problem error={error} />
    </>
  );
}
