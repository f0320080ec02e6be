const SHORT = { dateStyle: "medium", timeStyle: "short" } as const;
const WITH_ZONE = {
  weekday: "long",
  day: "numeric",
  month: "long",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
} as const;

/** In the reader's own zone, which a deadline names. */
export function Time({ of, isDeadline }: { of: string; isDeadline?: boolean }) {
  return (
    <time dateTime={of}>
      {new Date(of).toLocaleString(undefined, isDeadline ? WITH_ZONE : SHORT)}
    </time>
  );
}
