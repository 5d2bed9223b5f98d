// The answer to a click often comes before its double, which would then be a command of its own.

const SECOND_ENTER_MILLISECONDS = 600;

/** Drops the second click of a double click on a button, and an Enter that only repeats the last. */
export function ignoreRepeats(): void {
  let lastEnter = 0;
  const drop = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const forget = () => {
    lastEnter = 0;
  };
  const click = (event: MouseEvent) => {
    if (event.detail > 1 && (event.target as Element).closest("button")) drop(event);
  };
  const key = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return forget();
    if (event.repeat || Date.now() - lastEnter < SECOND_ENTER_MILLISECONDS) drop(event);
    else lastEnter = Date.now();
  };
  addEventListener("click", click, true);
  addEventListener("keydown", key, true);
  for (const other of ["input", "pointerdown"]) addEventListener(other, forget, true);
}
