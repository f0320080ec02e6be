import type { ServiceReport, TargetReport } from "@redoubt/live-scorer";
import { Name, type TeamStyles } from "./teams.tsx";

/** Up to this many ids, each has a column. Beyond it, a target's services simply follow each other. */
const MOST_COLUMNS = 8;
/** Beyond this many targets, the tiles shrink so that a projector shows more of them. */
const MOST_ROOMY_ROWS = 6;

function Tile(props: { service: ServiceReport; styles: TeamStyles; column: number }) {
  const { id, value, optional, up, reason, owner } = props.service;
  const state = up === null ? "unchecked" : up ? "up" : "down";
  const colour = owner === null ? undefined : props.styles.get(owner)?.stroke;
  return (
    <li class={`tile ${state}`} style={{ "--team": colour, "--column": props.column || undefined }}>
      <small>
        <Name of={id} /> · {value} {!optional && <span class="required">required</span>}
      </small>
      {up === null && <span>Not checked</span>}
      {up === true && (
        <span>
          Up ·{" "}
          {owner === null ? (
            "unowned"
          ) : (
            <strong>
              <Name of={owner} />
            </strong>
          )}
        </span>
      )}
      {up === false && (
        <span>
          <strong>Down</strong> · {reason?.replace("_", " ")}
        </span>
      )}
    </li>
  );
}

function Eligibility({ target: { eligible, blockedBy } }: { target: TargetReport }) {
  if (eligible === null) return null;
  if (eligible) return <span class="badge busy">Pays</span>;
  return (
    <span class="badge bad">
      Blocked by <Name of={blockedBy.join(", ")} />
    </span>
  );
}

export function TargetGrid({ targets, styles }: { targets: TargetReport[]; styles: TeamStyles }) {
  const ids = [...new Set(targets.flatMap(({ services }) => services.map(({ id }) => id)))];
  const columns = ids.length <= MOST_COLUMNS ? ids : [];
  const classes = [
    "targets",
    columns.length > 0 && "aligned",
    targets.length > MOST_ROOMY_ROWS && "dense",
  ];
  return (
    <ul class={classes.filter(Boolean).join(" ")} style={{ "--columns": columns.length }}>
      {targets.map((target) => (
        <li key={target.name} class={target.eligible === false ? "target blocked" : "target"}>
          <div>
            <h3>
              <Name of={target.title} />
              {target.team !== null && (
                <small>
                  <Name of={target.team} />
                </small>
              )}
            </h3>
            <Eligibility target={target} />
          </div>
          <ul class="tiles">
            {target.services.map((service) => (
              <Tile
                key={service.id}
                service={service}
                styles={styles}
                column={columns.indexOf(service.id) + 1}
              />
            ))}
          </ul>
        </li>
      ))}
    </ul>
  );
}
