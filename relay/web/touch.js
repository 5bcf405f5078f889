// Fyne's browser driver hears only a mouse. The first finger is its main button, which steers;
// a second finger is the right button (dash), and a third the middle one (decoy).

/** A finger that has moved this far, in CSS pixels, scrolls a page and presses nothing. */
const SLOP = 12;

export function touchAsMouse() {
  let first;
  const mouse = (type, at, button = 0) =>
    document.dispatchEvent(new MouseEvent(type, { clientX: at.clientX, clientY: at.clientY, button, cancelable: true }));

  function start(touch, fingers) {
    if (first) {
      const button = fingers === 2 ? 2 : 1;
      mouse("mousedown", touch, button);
      mouse("mouseup", touch, button);
      return;
    }
    first = { id: touch.identifier, from: touch, y: touch.clientY };
    mouse("mousemove", touch);
    mouse("mousedown", touch);
  }

  function move(touch) {
    first.dragged ||= Math.hypot(touch.clientX - first.from.clientX, touch.clientY - first.from.clientY) > SLOP;
    if (!first.dragged) return;
    mouse("mousemove", touch);
    // Fyne speeds up larger steps. One of this size moves a page by 2 pixels.
    while (Math.abs(first.y - touch.clientY) >= 2) {
      const way = Math.sign(first.y - touch.clientY);
      document.dispatchEvent(new WheelEvent("wheel", { deltaY: 4.99 * way, cancelable: true }));
      first.y -= 2 * way;
    }
  }

  function end(touch) {
    // No control lies in the corner, so a drag that ends there is no tap.
    const at = first.dragged ? { clientX: 1, clientY: 1 } : first.from;
    mouse("mousemove", at);
    mouse("mouseup", at);
    mouse("mousemove", touch);
    first = undefined;
  }

  for (const [type, handle] of Object.entries({ touchstart: start, touchmove: move, touchend: end, touchcancel: end })) {
    const listener = (event) => {
      event.preventDefault();
      for (const touch of event.changedTouches) {
        if (handle === start || touch.identifier === first?.id) handle(touch, event.touches.length);
      }
    };
    document.addEventListener(type, listener, { passive: false });
  }
}
