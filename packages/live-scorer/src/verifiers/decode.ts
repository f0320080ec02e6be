import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";

/** As a browser reads it: by its byte-order mark, or else the charset that it declares, or else as UTF-8. */
export function decode(bytes: Uint8Array, contentType = ""): string {
  const hints = {
    xml: /^[^;]*[/+]xml\s*(;|$)/i.test(contentType),
    transportLayerEncodingLabel: /;\s*charset=["']?([\w:.-]+)/i.exec(contentType)?.[1],
    defaultEncoding: "utf-8",
  };
  return legacyHookDecode(bytes, sniffEncoding(bytes, hints));
}
