// Changing the page's elements, and hearing their presses.

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page lacks #${id}`);
  return element as Type;
}

/** Leaves an unchanged text alone, which a screen reader would otherwise say again. */
export function write(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** A browser makes no click of a finger that has company, so buttons listen to the fingers themselves. */
function watch(button: HTMLElement, act: () => void, down: (event: PointerEvent) => void): void {
  button.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || button.matches(":disabled")) return;
    button.classList.add("held");
    down(event);
  });
  for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
    button.addEventListener(type, () => button.classList.remove("held"));
  }
  // What the press brings up must not get a click of the same finger, and Safari must not zoom on a second tap.
  button.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  // A keyboard or a screen reader clicks with no pointer.
  button.addEventListener("click", (event) => event.detail === 0 && act());
}

/** Acts as soon as a finger lands. */
export function onTouch(button: HTMLElement, act: () => void): void {
  watch(button, act, act);
}

/** Acts when a finger lifts from the button that it landed on, if that was armed then. */
export function onTap(button: HTMLElement, act: () => void, armed = (): boolean => true): void {
  let pointer: number | undefined;
  watch(button, act, (event) => (pointer = armed() ? event.pointerId : undefined));
  button.addEventListener("pointerup", ({ pointerId, clientX, clientY }) => {
    if (pointerId !== pointer) return;
    pointer = undefined;
    if (button.contains(document.elementFromPoint(clientX, clientY))) act();
  });
}

/** Writes a title, an accent and a note on each of a row of cards, and makes those that are missing. */
export function fillCards(row: HTMLElement, cards: string[][], made: (card: HTMLElement, index: number) => void) {
  return cards.map((lines, index) => {
    if (!row.children[index]) {
      const card = document.createElement("button");
      card.id = `${row.id}-${index}`;
      card.append(...["b", "span", "small"].map((tag) => document.createElement(tag)));
      row.append(card);
      made(card, index);
    }
    const card = row.children[index] as HTMLButtonElement;
    lines.forEach((line, at) => write(card.children[at]!, line));
    return card;
  });
}
