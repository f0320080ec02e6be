import { useLayoutEffect } from "preact/hooks";

const STEP = 0.05;
const SMALLEST = 0.6;

const isTooWide = () =>
  [...document.querySelectorAll(".targets")].some((grid) => grid.scrollWidth > grid.clientWidth);

/**
 * Nobody scrolls a projector, so this shrinks the page until it fits, as far as the style sheet lets
 * it. If the services' columns are still too wide for their words, it gives the columns up. It grows
 * again only with the window, or the page would jump from round to round.
 */
export function useFit(contents: unknown): void {
  useLayoutEffect(() => {
    const root = document.documentElement;
    function shrinkFrom(largest: number): void {
      for (let fit = largest; fit > SMALLEST - STEP / 2; fit -= STEP) {
        root.style.setProperty("--fit", String(fit));
        if (root.scrollHeight <= root.clientHeight && !isTooWide()) return;
      }
      if (!isTooWide() || root.classList.contains("cramped")) return;
      root.classList.add("cramped");
      shrinkFrom(1);
    }
    function refit(): void {
      root.classList.remove("cramped");
      shrinkFrom(1);
    }
    shrinkFrom(Number(root.style.getPropertyValue("--fit") || 1));
    addEventListener("resize", refit);
    return () => removeEventListener("resize", refit);
  }, [contents]);
}
