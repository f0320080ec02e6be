import { Card } from "./page.tsx";

export interface Part {
  figure: string;
  title: string;
  value: number;
}

interface BreakdownsProps {
  title: string;
  splits: Record<string, Part[]>;
  format(value: number): string;
}

/** A card of bars for each way to split a score, all on one scale. */
export function Breakdowns({ title, splits, format }: BreakdownsProps) {
  const values = Object.values(splits).flatMap((parts) => parts.map(({ value }) => value));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  // With one sign there is no middle to show, and all bars start at the left.
  const isMixed = low < 0 && high > 0;
  const share = (value: number) => `${(100 * value) / (high - low || 1)}%`;
  return (
    <div class="columns thirds">
      {Object.entries(splits).map(([split, parts]) => (
        <Card key={split} title={`${title} by ${split}`}>
          {parts.length === 0 && <p class="muted">None.</p>}
          <table class="bars">
            <tbody>
              {parts.map(({ figure, title: part, value }) => (
                <tr key={figure}>
                  <th scope="row">{part}</th>
                  <td class="track">
                    <i
                      class={isMixed && value < 0 ? "behind" : undefined}
                      style={{
                        width: share(Math.abs(value)),
                        marginLeft: isMixed ? share(Math.min(0, value) - low) : 0,
                      }}
                    />
                  </td>
                  <td class="number">{format(value)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      ))}
    </div>
  );
}
