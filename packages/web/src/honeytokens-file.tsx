// The script of the file that "redoubt honeytokens --out" writes.

import { barX, ruleX, text } from "@observablehq/plot";
import type { CombinationReport, HoneytokenReport } from "@redoubt/honeytokens";
import {
  CHART_TITLE,
  combinationTitle,
  describeStudy,
  KEY,
  percent,
  type ReportTable,
  tablesOf,
} from "@redoubt/honeytokens";
import { Chart } from "./parts/chart.tsx";
import { Card, Heading, Scroller } from "./parts/page.tsx";
import { renderStandalone } from "./standalone.tsx";

interface BarsProps {
  title: string;
  combinations: CombinationReport[];
  measure(combination: CombinationReport): number | null;
  format(value: number): string;
}

function Bars({ title, combinations, measure, format }: BarsProps) {
  const bars = combinations.map((each) => {
    const value = measure(each);
    return {
      name: combinationTitle(each),
      value: value ?? 0,
      label: value === null ? "never" : format(value),
    };
  });
  const axes = { x: "value", y: "name" };
  return (
    <Card title={title}>
      <Chart
        label={`${title}. ${bars.map(({ name, label }) => `${name}: ${label}`).join("; ")}`}
        of={[combinations]}
        options={() => ({
          height: 24 * bars.length + 10,
          marginLeft: Math.min(220, 16 + 7.5 * Math.max(...bars.map(({ name }) => name.length))),
          marginRight: 50,
          x: { axis: null },
          y: { label: null, domain: bars.map(({ name }) => name), tickSize: 0 },
          marks: [
            barX(bars, { ...axes, fill: "var(--accent)" }),
            text(bars, { ...axes, text: "label", textAnchor: "start", dx: 6 }),
            ruleX([0]),
          ],
        })}
      />
    </Card>
  );
}

function Table({ title, labels, header, rows }: ReportTable) {
  const classOf = (column: number) => (column < labels ? "wraps" : "number");
  return (
    <Card title={title}>
      <Scroller label={title} isTall>
        <table>
          <thead>
            <tr>
              {header.map((name, column) => (
                <th key={name} scope="col" class={classOf(column)}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                {row.map((cell, column) => (
                  <td key={column} class={classOf(column)}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Card>
  );
}

renderStandalone((report: HoneytokenReport) => (
  <>
    <Heading title="Honeytokens" about={describeStudy(report)} />
    <div class="columns halves">
      <Bars
        title={CHART_TITLE}
        combinations={report.combinations}
        measure={({ trained }) => trained.honeytokens.beforeFlag}
        format={percent}
      />
      <Bars
        title="Learning attackers: steps until a honeytoken first fires"
        combinations={report.combinations}
        measure={({ learning }) => learning.honeytokens.stepsToFire}
        format={(steps) => steps.toFixed(0)}
      />
    </div>
    <p class="muted">{KEY}</p>
    {tablesOf(report)
      .toReversed()
      .map((table) => (
        <Table key={table.title} {...table} />
      ))}
  </>
));
