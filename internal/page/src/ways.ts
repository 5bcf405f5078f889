// A host's page can also make a phone its gamepad. That is another page, which needs none of the app.
import { byId } from "./dom.ts";

/** Kept for the tab, so that a reload goes straight back to the ship. */
const CHOSEN = "darkcosmos.own-screen";

function hasChosen(): boolean {
  try {
    return sessionStorage.getItem(CHOSEN) !== null;
  } catch {
    return false;
  }
}

function keepChoice(): void {
  try {
    sessionStorage.setItem(CHOSEN, "");
  } catch {
    // With storage switched off a reload asks again.
  }
}

/** Shows the offer, if the host makes it. A touch screen waits for the answer, since the app would take a seat. */
export async function chooseWay(): Promise<void> {
  if (!document.querySelector('meta[name="darkcosmos-controllers"]')) return;
  const [ways, ownScreen, cover] = [byId("ways"), byId("own-screen"), byId("cover")];
  ways.hidden = false;
  if (!matchMedia("(pointer: coarse)").matches) return;
  if (!hasChosen()) {
    ownScreen.hidden = false;
    cover.classList.add("asking");
    await new Promise((chosen) => ownScreen.addEventListener("click", chosen));
    keepChoice();
    ownScreen.hidden = true;
    cover.classList.remove("asking");
  }
  ways.classList.add("chosen");
}
