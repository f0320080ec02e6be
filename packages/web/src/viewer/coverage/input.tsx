import { showText } from "@redoubt/arena-coverage";
import { Scroller } from "../../parts/page.tsx";

const BYTES_IN_A_ROW = 8;

/** An input as text, and as rows of offset, bytes and characters. */
export function Input({ hex }: { hex: string }) {
  const rows = hex.match(new RegExp(`.{1,${2 * BYTES_IN_A_ROW}}`, "g")) ?? [];
  const dump = rows.map((row, index) => {
    const bytes = row.match(/../g) ?? [];
    const offset = (index * BYTES_IN_A_ROW).toString(16).padStart(4, "0");
    const characters = String.fromCharCode(...bytes.map((byte) => Number.parseInt(byte, 16)));
    return `${offset}  ${bytes.join(" ").padEnd(3 * BYTES_IN_A_ROW)} ${characters.replace(/[^ -~]/g, "·")}`;
  });
  return (
    <Scroller label="Its text and its bytes">
      <small>As text</small>
      <pre>{showText(hex, Infinity)}</pre>
      <small class="spaced">As bytes</small>
      <pre class="dump">{dump.join("\n") || "None"}</pre>
    </Scroller>
  );
}
