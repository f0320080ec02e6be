import type { TeamUploads, UploadReceipt } from "@redoubt/server";
import { counted } from "@redoubt/sim-core";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { fetchJson } from "../api.ts";
import { useApi } from "../live.tsx";
import { Card, Empty, Heading, Loaded, Problem } from "../parts/page.tsx";
import { Time } from "../parts/time.tsx";
import { useSession } from "../session.tsx";
import { AllUploads } from "./all-uploads.tsx";
import { UploadTable } from "./upload-table.tsx";

export function UploadPage() {
  const { visitor } = useSession();
  if (visitor.isOrganiser) return <AllUploads />;
  return (
    <>
      <Heading
        title="Upload"
        about={
          <>
            Each upload is confined, scored on the practice seed, and ranked.{" "}
            <a href="/rules">The rules</a> say how to make one.
          </>
        }
      />
      {visitor.team === null ? <SignIn /> : <TeamDesk team={visitor.team} />}
    </>
  );
}

interface FormProps {
  verb: string;
  /** Returns what to say when it has worked. */
  send(fields: FormData): Promise<string>;
  children: ComponentChildren;
}

function Form({ verb, send, children }: FormProps) {
  const [state, setState] = useState<{ isBusy?: boolean; said?: string; error?: Error }>({});
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (state.isBusy) return;
        const form = event.currentTarget;
        setState({ isBusy: true });
        send(new FormData(form)).then(
          (said) => {
            form.reset();
            setState({ said });
          },
          (error) => {
            // A mended file has to be chosen again, even under the same name.
            for (const input of form.querySelectorAll<HTMLInputElement>('[type="file"]'))
              input.value = "";
            setState({ error });
          },
        );
      }}
    >
      <div class="controls">
        {children}
        <button class="primary" type="submit" aria-disabled={state.isBusy}>
          {state.isBusy ? "Sending…" : verb}
        </button>
      </div>
      <Problem error={state.error} />
      <p role="status">{state.said}</p>
    </form>
  );
}

function SignIn() {
  const { signIn } = useSession();
  return (
    <Card title="Sign in as your team">
      <Form
        verb="Sign in"
        send={(fields) => signIn(`${fields.get("token")}`.trim()).then(() => "Signed in.")}
      >
        <label class="field grows">
          <span>Team token</span>
          <input name="token" type="password" required autocomplete="current-password" />
        </label>
      </Form>
      <p class="muted">
        The organiser makes one with <code>redoubt token issue "Your team"</code>. It stays in this
        browser until you sign out.
      </p>
    </Card>
  );
}

function TeamDesk({ team }: { team: string }) {
  const { token } = useSession();
  async function send(zip: File, maxMb: number): Promise<string> {
    if (zip.size > maxMb * 2 ** 20) throw new Error(`the zip is over the limit of ${maxMb} MB`);
    // A browser will not read a file that has changed since it was chosen, and fetch would not say why.
    const body = await zip.arrayBuffer().catch(() => {
      throw new Error(`${zip.name} has changed since you chose it; choose it again`);
    });
    const { submission, isNew } = await fetchJson<UploadReceipt>("/uploads", token, {
      method: "POST",
      headers: { "content-type": "application/zip" },
      body,
    });
    return isNew
      ? `${submission} is entered.`
      : `${submission} was entered already, and is now your latest.`;
  }
  return (
    <Loaded from={useApi<TeamUploads>("/uploads")}>
      {({ isOpen, deadlines, maxMb, leftToday, uploads }) => (
        <>
          {isOpen ? (
            <Card title={`Upload as ${team}`}>
              <Form verb="Upload" send={(fields) => send(fields.get("zip") as File, maxMb)}>
                <label class="field grows">
                  <span>Bundle, as a zip of up to {maxMb} MB</span>
                  <input name="zip" type="file" accept=".zip" required />
                </label>
              </Form>
              <p class="muted">
                <code>npx redoubt pack my-agent</code> makes the zip. You have{" "}
                {counted(leftToday, "upload")} left for now, and one that fails does not count. Your
                last upload that has a score plays in the final, unless you choose another.
                {Object.entries(deadlines).map(([id, time]) => (
                  <span key={id}>
                    {" "}
                    Uploads to {id} end on <Time of={time} isDeadline />.
                  </span>
                ))}
              </p>
            </Card>
          ) : (
            <p class="notice">
              The competition is closed or past its deadline, and takes no more uploads.
            </p>
          )}
          {uploads.length > 0 ? (
            <Uploads uploads={uploads} isOpen={isOpen} />
          ) : (
            <Empty title="No uploads yet">
              <a href="/rules">The rules</a> have the four steps to a first entry that works.
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

function Uploads({ uploads, isOpen }: Pick<TeamUploads, "uploads" | "isOpen">) {
  const { token } = useSession();
  const [error, setError] = useState<Error>();
  const choose = (bundle: string) =>
    fetchJson(`/finalist/${bundle}`, token, { method: "PUT" }).then(
      () => setError(undefined),
      setError,
    );
  return (
    <Card title="Your uploads">
      <UploadTable
        uploads={uploads}
        action={({ bundle, standings, finalistIn }) =>
          isOpen &&
          finalistIn.length === 0 &&
          standings.some(({ status }) => status === "ok") && (
            <button type="button" onClick={() => choose(bundle)}>
              Make finalist
            </button>
          )
        }
      />
      <Problem error={error} />
    </Card>
  );
}
