import { matchTitle } from "@redoubt/league";
import type { Limits } from "@redoubt/runner";
import type { CompetitionSheet, Competitions, SideSheet } from "@redoubt/server";
import { counted } from "@redoubt/sim-core";
import type { ComponentChildren } from "preact";
import { useLocation, useRoute } from "preact-iso";
import { Pin } from "../address.ts";
import { useApi } from "../live.tsx";
import { Card, Heading, Loaded, NotFound, Scroller, Stats } from "../parts/page.tsx";
import { Select } from "../parts/select.tsx";
import { Time } from "../parts/time.tsx";
import { boardPath, rulesPath } from "../paths.ts";

const LIMITS: Record<keyof Limits, [title: string, unit: string]> = {
  cpuSeconds: ["CPU time for a chunk", "s"],
  tickSeconds: ["CPU time for one tick of a chunk", "s"],
  startupSeconds: ["CPU time to build, and to start", "s"],
  memoryMb: ["Memory for each process", "MB"],
  outputKb: ["Console output in a chunk", "KB"],
};

interface SheetProps {
  sheet: CompetitionSheet;
  server: Competitions;
}

export function RulesPage() {
  const { competition } = useRoute().params;
  return (
    <Loaded from={useApi<Competitions>("/competitions")}>
      {(server) => {
        const { competitions } = server;
        const first = competitions.find(({ whyShut }) => whyShut === null) ?? competitions[0];
        if (competition === undefined) return <Pin to={rulesPath(first.id)} />;
        const sheet = competitions.find(({ id }) => id === competition);
        return sheet ? <Rules sheet={sheet} server={server} /> : <NotFound />;
      }}
    </Loaded>
  );
}

function Rules({ sheet, server }: SheetProps) {
  const { route } = useLocation();
  const { id, description, deadline, whyShut, sides } = sheet;
  const [{ arena, episodes, seed, board, finalBoard }] = sides;
  return (
    <>
      <Heading title={id} about={description}>
        {server.competitions.length > 1 && (
          <Select
            label="Competition"
            value={id}
            options={server.competitions.map((each) => [each.id, each.id])}
            onChoose={(chosen) => route(rulesPath(chosen))}
          />
        )}
        <a class="button" href={boardPath(finalBoard ?? board)}>
          See the ranking
        </a>
      </Heading>
      <p class="notice">
        {whyShut !== null && `Uploads have ended: ${whyShut}.`}
        {whyShut === null &&
          deadline === null &&
          "Uploads are open until the organiser closes the competition."}
        {whyShut === null && deadline !== null && (
          <>
            Uploads are open until{" "}
            <strong>
              <Time of={deadline} isDeadline />
            </strong>
            .
          </>
        )}
      </p>
      <Stats
        stats={{
          Arena: arena,
          "You play": sides.map(({ side }) => side).join(" or "),
          "Episodes against each opponent": episodes.toLocaleString(),
          "Practice seed": `${seed}`,
        }}
      />
      <div class="columns wide-first">
        <div>
          {whyShut === null && <Steps sheet={sheet} server={server} />}
          {sides.map((side) => (
            <Opponents key={side.side} sheet={sheet} server={server} side={side} />
          ))}
        </div>
        <div>
          <Card title="How places are decided">
            <p>
              Each upload is scored on the practice seed. Your last upload that has a score plays in
              the final, unless you choose another. The final's seed is drawn after uploads end, and
              the final alone decides the places.
            </p>
          </Card>
          <Allowance sheet={sheet} server={server} />
        </div>
      </div>
    </>
  );
}

function Step({
  commands,
  children,
}: {
  commands: (string | null)[];
  children: ComponentChildren;
}) {
  return (
    <li>
      <p>{children}</p>
      {commands.some(Boolean) && (
        <pre class="command">
          {commands
            .filter(Boolean)
            .join("\n")
            .split(/(\s+)/)
            .map((word, index) => (index % 2 === 0 ? <span key={index}>{word}</span> : word))}
        </pre>
      )}
    </li>
  );
}

function Steps({ sheet: { sides, ownScenarios }, server: { tool, sharesScenarios } }: SheetProps) {
  const forEachSide = (read: (side: SideSheet) => string | null) =>
    sides.map(
      (side) => read(side) && `${read(side)}${sides.length > 1 ? `  # as ${side.side}` : ""}`,
    );
  return (
    <Card title="How to enter">
      <ol class="steps">
        <Step commands={[`curl -fO ${location.origin}${tool}`, `npm install .${tool}`]}>
          In a new folder, and with Node.js 26 or later, install{" "}
          <a href={tool} download>
            the Redoubt that this server runs
          </a>
          . Its manual is then in <code>node_modules/redoubt/docs</code>.
        </Step>
        <Step commands={forEachSide(({ start }) => start)}>
          Write a bundle{sides.length > 1 && " for either side"}.{" "}
          {sides.some(({ start }) => start)
            ? "This one works, and is yours to change."
            : "The manual's agents.md says how."}
        </Step>
        <Step commands={forEachSide(({ practise }) => practise)}>
          Score it on your own machine.{" "}
          {ownScenarios.length > 0 &&
            (sharesScenarios
              ? "First save the organiser's scenarios, below, into the same folder."
              : "The organiser's own scenarios are secret, so practise on those that come with Redoubt.")}
        </Step>
        <Step commands={["npx redoubt pack my-agent"]}>
          Pack it, and <a href="/upload">upload the zip</a> with your team's token.
        </Step>
      </ol>
    </Card>
  );
}

function Opponents({ sheet, server, side }: SheetProps & { side: SideSheet }) {
  const {
    opponents,
    metrics: [metric],
    isTwoSided,
  } = side;
  const title = isTwoSided ? `Opponents of ${side.side}` : "Opponents";
  return (
    <Card title={title}>
      <Scroller label={`${title}, with their weights`}>
        <table>
          <thead>
            <tr>
              <th scope="col">Match</th>
              <th scope="col">Scenario</th>
              <th scope="col" class="number">
                Weight
              </th>
            </tr>
          </thead>
          <tbody>
            {opponents.map((opponent, index) => {
              const { scenario, scenarioHash, weight } = opponent;
              const own = server.sharesScenarios ? (
                <a href={`/api/scenarios/${scenarioHash}`} download={`${scenario}.json`}>
                  {scenario}.json
                </a>
              ) : (
                "Secret"
              );
              return (
                <tr key={index}>
                  <th scope="row">{matchTitle(opponent)}</th>
                  <td class="muted">
                    {sheet.ownScenarios.includes(scenarioHash) ? own : "Comes with Redoubt"}
                  </td>
                  <td class="number">{+(100 * weight).toFixed(1)}%</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </Scroller>
      <p class="muted footnote">
        Entries rank by their weighted mean of “{metric.title}”, and {metric.better} is better.
        {isTwoSided && " Each entry for the other side becomes an opponent too."}
      </p>
    </Card>
  );
}

function Allowance({ sheet: { limits, chunkEpisodes, wrappers }, server }: SheetProps) {
  const rows = [
    ...Object.entries(LIMITS).map(([key, [title, unit]]) => [
      title,
      `${limits[key as keyof Limits].toLocaleString()} ${unit}`,
    ]),
    ["A zip's size", `${server.uploadMb} MB`],
    ["Uploads in any 24 hours", `${server.uploadsPerDay}`],
  ];
  return (
    <>
      <Card title="Limits">
        <table>
          <tbody>
            {rows.map(([title, value]) => (
              <tr key={title}>
                <th scope="row">{title}</th>
                <td class="number">{value}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <p class="muted footnote">
          A chunk is {counted(chunkEpisodes, "episode")}, played together. Agents run confined, with
          no network.
        </p>
      </Card>
      <Card title="Wrappers that you may use">
        <ul class="tags">
          {wrappers.length === 0 && <li class="muted">None.</li>}
          {wrappers.map((name) => (
            <li key={name} class="badge">
              {name}
            </li>
          ))}
        </ul>
      </Card>
    </>
  );
}
