import { readScenario } from "@redoubt/sim-core";
import { attackGraph } from "../arena.ts";

const leak = (outcome, precondition) => ({ type: "local", precondition, outcome });
const compile = (home, nodes, goal) =>
  attackGraph.compile(
    readScenario({
      arena: "attack-graph",
      goal,
      nodes: { home: { start: true, ...home }, ...nodes },
    }),
  );

function play(compiled, ...lines) {
  const game = compiled.playByHand({ defender: compiled.scripts.defender[0] }, 0);
  return { game, results: lines.map((line) => game.step(game.parse(line.split(" "))).result) };
}

const ENTER = { vulnerabilities: { enter: { type: "remote", outcome: { lateral: true } } } };

test("a goal of named nodes is met by those, and by no others", () => {
  const home = { vulnerabilities: { look: leak({ nodes: ["a", "b", "c"] }) } };
  const compiled = compile(home, { a: ENTER, b: ENTER, c: ENTER, never: {} }, { own: ["a", "c"] });
  const { results } = play(
    compiled,
    "local home look",
    "remote home a enter",
    "remote home b enter",
    "remote home c enter",
  );
  expect([compiled.warnings, results.map(({ ending }) => ending)]).toEqual([
    [],
    [null, null, null, "goal"],
  ]);
  expect(() => compile(home, { a: {}, b: {}, c: {} }, { own: ["d"] })).toThrow(
    /goal\.own: unknown node "d"/,
  );
});

test("a starting privilege is shown, and meets a precondition as an escalation would", () => {
  const vulnerabilities = { dump: leak({ nodes: ["a"] }, "privilege_2") };
  const [user, admin] = [undefined, 2].map((privilege) =>
    play(compile({ privilege, vulnerabilities }, { a: ENTER }), "local home dump"),
  );
  expect([user.results[0].raw, admin.results[0].raw]).toEqual([-20, 11]);
  expect(admin.game.describe()[0]).toBe("home (owned as admin)");
  expect(() => compile({}, { a: { privilege: 2 } })).toThrow(
    /nodes\.a: "privilege" needs "start": true/,
  );
});

const KNOWS = { vulnerabilities: { look: leak({ credentials: [["db", "SSH", "key"]] }) } };
const SSH = { services: { SSH: ["key"] } };

test.each([
  [{}, {}, "no vulnerability leaks it"],
  [
    { vulnerabilities: { look: leak({ nodes: ["db"] }, "false") } },
    ENTER,
    "look of home leaks it, but can never be used",
  ],
  [KNOWS, {}, "it has no service, and no vulnerability takes it"],
  [KNOWS, { services: { SSH: ["other"] } }, "its SSH accepts no secret that can be leaked"],
  [KNOWS, { services: { SSH: { secrets: ["key"], running: false } } }, "its SSH is stopped"],
  [KNOWS, { ...SSH, firewall: { inbound: {} } }, "its SSH is blocked by its firewall"],
  [
    { ...KNOWS, firewall: { outbound: {} } },
    SSH,
    "its SSH is blocked outbound by every node that can be owned",
  ],
  [KNOWS, { vulnerabilities: { sudo: leak({ escalate: 3 }) } }, "sudo is local"],
  [
    KNOWS,
    { vulnerabilities: { enter: { ...ENTER.vulnerabilities.enter, precondition: "false" } } },
    "the precondition of enter never holds",
  ],
])("the warning names a node that cannot be owned, and why (%#)", (home, db, reason) => {
  for (const goal of [{ own: ["db"] }, undefined])
    expect(compile(home, { db }, goal).warnings).toEqual([
      expect.stringMatching(new RegExp(`db cannot be owned: ${reason}$`)),
    ]);
});
