import { useLayoutEffect } from "preact/hooks";

const STEP = 0.05;
const SMALLEST = 0.5;

/**
 * Nobody scrolls a projector, so this shrinks the page until it fits, as far as the style sheet lets
 * it. It grows again only with the window, or the page would jump from round to round.
 */
export function useFit(contents: unknown): void {
  useLayoutEffect(() => {
    const root = document.documentElement;
    function shrinkFrom(largest: number): void {
      for (let fit = largest; fit >= SMALLEST; fit -= STEP) {
        root.style.setProperty("--fit", String(fit));
        if (root.scrollHeight <= root.clientHeight) break;
      }
    }
    const refit = () => shrinkFrom(1);
    shrinkFrom(Number(root.style.getPropertyValue("--fit") || 1));
    addEventListener("resize", refit);
    return () => removeEventListener("resize", refit);
  }, [contents]);
}
