import { LineSample } from "../parts/line-styles.tsx";
import { Card, Scroller } from "../parts/page.tsx";
import type { Line } from "./training-curves.tsx";

const flagOf = (key: string) =>
  `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** The runs' recipes side by side, and first what they differ in. */
export function TrainingSettings({ lines }: { lines: Line[] }) {
  const recipes = lines.map(
    ({ training }): Record<string, unknown> => ({ ...training.recipe, backend: training.backend }),
  );
  const rows = [...new Set(recipes.flatMap(Object.keys))]
    .map((key) => {
      const values = recipes.map((recipe) => `${recipe[key] ?? ""}` || "–");
      return { key, values, differs: new Set(values).size > 1 };
    })
    .sort((a, b) => +b.differs - +a.differs);
  return (
    <Card title={rows[0].differs ? "Settings, with those that differ first" : "Settings"}>
      <Scroller label="Each run's settings">
        <table class="settings">
          <thead>
            <tr>
              <th scope="col">Flag</th>
              {lines.map(({ training, style }) => (
                <th key={training.id} scope="col">
                  <LineSample lineStyle={style} /> <bdi>{training.name}</bdi>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ key, values, differs }) => (
              <tr key={key} class={differs ? "differs" : undefined}>
                <th scope="row">
                  <code>{flagOf(key)}</code>
                </th>
                {values.map((value, index) => (
                  <td key={index}>{value}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Card>
  );
}
