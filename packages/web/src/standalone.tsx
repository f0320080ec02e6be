import { type ComponentChildren, render } from "preact";

/** Shows the data that the server's `standalonePage` wrote into the file. */
export function renderStandalone<Data>(show: (data: Data) => ComponentChildren): void {
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  render(show(data), document.body.appendChild(document.createElement("main")));
}
