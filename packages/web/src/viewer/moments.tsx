import { useMemo, useState } from "preact/hooks";
import { Card, Scroller } from "../parts/page.tsx";

const PAGE = 300;

interface MomentsProps {
  title: string;
  /** The list is made again only when this changes, and not at every tick. */
  of: unknown;
  list(): { at: number; name: string; text: string; value: string }[];
  seek(tick: number): void;
}

/** An episode's notable moments, each with a link to its frame. */
export function Moments({ title, of, list, seek }: MomentsProps) {
  const [most, setMost] = useState(PAGE);
  return useMemo(() => {
    const all = list();
    return (
      <Card title={`${title} (${all.length})`}>
        <Scroller label={`${title}, in order`}>
          <table>
            <tbody>
              {all.slice(0, most).map(({ at, name, text, value }, index) => (
                <tr key={index}>
                  <td class="snug">
                    <button type="button" class="link" onClick={() => seek(at)}>
                      {name}
                    </button>
                  </td>
                  <td>{text}</td>
                  <td class="number">{value}</td>
                </tr>
              ))}
            </tbody>
          </table>
          {all.length > most && (
            <button type="button" onClick={() => setMost(2 * most)}>
              Show more
            </button>
          )}
        </Scroller>
      </Card>
    );
  }, [of, most]);
}
