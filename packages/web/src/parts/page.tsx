import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Loading } from "../live.tsx";

const sentence = (text: string) => `${text[0].toUpperCase()}${text.slice(1)}.`;

interface HeadingProps {
  title: string;
  about?: ComponentChildren;
  back?: { href: string; title: string };
  /** The page's own controls. */
  children?: ComponentChildren;
}

export function Heading({ title, about, back, children }: HeadingProps) {
  useEffect(() => {
    document.title = `${title} · Redoubt`;
  }, [title]);
  return (
    <div class="heading">
      <div>
        {back && (
          <a class="back" href={back.href}>
            ← {back.title}
          </a>
        )}
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </div>
      {children && <div class="controls">{children}</div>}
    </div>
  );
}

export function Card({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="card">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="card empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Problem({ error }: { error?: Error }) {
  return error ? (
    <p class="notice warning" role="alert">
      {sentence(error.message)}
    </p>
  ) : null;
}

interface LoadedProps<Data> {
  from: Loading<Data>;
  waiting?: string;
  children(data: Data): ComponentChildren;
}

export function Loaded<Data>({ from, waiting = "Loading…", children }: LoadedProps<Data>) {
  if (from.data !== undefined) return <>{children(from.data)}</>;
  if (from.error) return <Problem error={from.error} />;
  return (
    <p class="waiting" role="status">
      {waiting}
    </p>
  );
}

/** A box that scrolls must take the focus, or a keyboard could not move it. */
export function Scroller({
  label,
  isTall,
  children,
}: {
  label: string;
  isTall?: boolean;
  children: ComponentChildren;
}) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class={isTall ? "scroller tall" : "scroller"} tabIndex={0} aria-label={label}>
      {children}
    </section>
  );
}

export function Stats({ stats }: { stats: Record<string, string | false> }) {
  return (
    <dl class="stats">
      {Object.entries(stats)
        .filter(([, value]) => value !== false)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function NotFound() {
  return (
    <>
      <Heading title="No such page" />
      <Empty title="The address may be mistyped">
        <a href="/">Go to the leaderboard</a>
      </Empty>
    </>
  );
}
