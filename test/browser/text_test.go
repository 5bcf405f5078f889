//go:build unix

package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/station"
)

func TestTextArrivesWhole(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	const password, markup = "größe пароль", `<img src=x onerror=alert(1)>`
	r, p := newRoom(t, "", station.HostOptions{Password: password}), newPage(t, laptop)
	p.open(r.link)
	p.at("name")
	require.Equal(t, "text", p.focus())

	// Enter ends a composition, and only the next one joins.
	for _, draft := range []string{"た", "たろう", "太郎"} {
		p.call(nil, "Input.imeSetComposition", object{"text": draft, "selectionStart": 1, "selectionEnd": 1})
		p.frames()
	}
	p.call(nil, "Input.dispatchKeyEvent", object{"type": "rawKeyDown", "code": "Enter", "windowsVirtualKeyCode": 229})
	p.call(nil, "Input.insertText", object{"text": "太郎"})
	p.up("Enter")
	require.Equal(t, []any{"name", "太郎"}, []any{p.screen(), p.typed()})
	p.press("Enter")

	p.at("password")
	assert.Equal(t, "password Password", p.eval(`(e => e.type + " " + e.ariaLabel)(document.activeElement)`))
	p.write(password)
	p.press("Enter")
	p.at("lobby")
	r.await("the name", func() bool { return r.view.Roster.Seats[guest].Name == "太郎" })

	// What is typed anywhere goes to the field. Windows reports AltGr as Control and Alt.
	require.Equal(t, "go", p.focus())
	p.write("café Grüße привет x")
	p.press("Backspace")
	p.call(nil, "Input.dispatchKeyEvent", object{"type": "rawKeyDown", "code": "KeyQ", "key": "@", "modifiers": 3})
	p.call(nil, "Input.dispatchKeyEvent", object{"type": "char", "text": "@"})
	p.press("ArrowLeft", "ArrowLeft")
	p.write("!")
	p.press("Enter")
	r.awaitChat("café Grüße привет! @")
	assert.Empty(t, p.typed())

	require.NoError(t, r.Say(markup))
	p.see(markup)
	assert.Nil(t, p.eval(`document.querySelector("#page img")`))
	assert.Contains(t, p.eval(`document.getElementById("announcer").textContent`), markup, "a screen reader says it")

	// A page from the LAN has no navigator.clipboard.
	p.eval(`delete Navigator.prototype.clipboard; darkcosmos.copy("한국어 مرحبا")`)
	p.press("ArrowUp")
	require.NotEqual(t, "chat", p.focus())
	p.call(nil, "Input.dispatchKeyEvent", object{
		"type": "rawKeyDown", "code": "KeyV", "key": "v", "modifiers": 2, "commands": []string{"paste"},
	})
	p.press("Enter")
	r.awaitChat("한국어 مرحبا")
}
