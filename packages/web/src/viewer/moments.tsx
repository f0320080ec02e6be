import { useMemo, useState } from "preact/hooks";
import { Card, Scroller } from "../parts/page.tsx";

const PAGE = 300;

export interface Moment {
  name: string;
  text: string;
  value?: string;
  go(): void;
}

interface MomentsProps {
  title: string;
  /** The list is made again only when one of these changes, and not at every tick. */
  of: unknown[];
  list(): Moment[];
  /** For a list of the first few, whose length says nothing. */
  isExcerpt?: boolean;
}

/** An episode's notable moments, each with a link to its frame. */
export function Moments({ title, of, list, isExcerpt }: MomentsProps) {
  const [most, setMost] = useState(PAGE);
  return useMemo(() => {
    const all = list();
    return (
      <Card title={isExcerpt ? title : `${title} (${all.length})`}>
        <Scroller label={`${title}, in order`}>
          {all.length === 0 && <p class="muted">None.</p>}
          <table class="moments">
            <tbody>
              {all.slice(0, most).map(({ name, text, value, go }, index) => (
                <tr key={index}>
                  <td class="snug">
                    <button type="button" class="link" onClick={go}>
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
  }, [...of, title, most]);
}
