import { type Recording, showFunctions } from "@redoubt/arena-coverage";
import { useMemo } from "preact/hooks";
import { Card, Scroller } from "../../parts/page.tsx";

/** What the whole episode reached of each function. It is the same at every find, so it is drawn once. */
export function Functions({ functions }: Pick<Recording, "functions">) {
  return useMemo(
    () => (
      <Card title={showFunctions(functions)}>
        <Scroller label="Functions, the least reached first">
          <table>
            <thead>
              <tr>
                <th>Function</th>
                <th class="number">Blocks reached</th>
                <th class="number">Blocks</th>
              </tr>
            </thead>
            <tbody>
              {functions.map(({ name, blocks, reached }) => (
                <tr key={name}>
                  <td>
                    <code>{name}</code>
                  </td>
                  <td class="number">{reached || <strong>None</strong>}</td>
                  <td class="number">{blocks}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      </Card>
    ),
    [functions],
  );
}
