package station

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/websock/direct"
	"darkcosmos/internal/websock/relay"
)

const somePin = "00112233445566778899aabbccddeeff"

// aimedAt says where typed text leads, or why nowhere. PIN stands for a fingerprint.
func aimedAt(o *Options, typed string) string {
	var j JoinOptions
	if err := j.Aim(o, strings.ReplaceAll(typed, "PIN", somePin)); err != nil {
		return err.Error()
	}
	if j.RoomNumber != 0 {
		return fmt.Sprintf("to room %d at %s %s.", j.RoomNumber, j.Where(), strings.ReplaceAll(string(j.pin), somePin, "PIN"))
	}
	return "to " + j.Where() + " " + strings.ReplaceAll(string(j.pin), somePin, "PIN") + "."
}

func TestLinksAreFoundInMessages(t *testing.T) {
	server, _ := relay.ParseServer("relay.example")
	for typed, want := range map[string]string{
		"http://192.168.1.20:7777/":                         "to 192.168.1.20:7777 .",
		"http://192.168.1.20:7777/#":                        "to 192.168.1.20:7777 .",
		"192.168.1.20:7790/4821":                            "to room 4821 at 192.168.1.20:7790 .",
		" 192.168.1.20 / 4821 ":                             "to room 4821 at 192.168.1.20:7777 .",
		"darkcosmos://den.local:7777/4821/":                 "to room 4821 at den.local:7777 .",
		"Join me at [fd00::1]:7777/4821, now":               "to room 4821 at [fd00::1]:7777 .",
		"Join me! http://192.168.1.20:7777/4821#PIN, at 8":  "to room 4821 at 192.168.1.20:7777 PIN.",
		"192.168.1.20/24":                                   "to 192.168.1.20:7777 .",
		"fd00::1/128":                                       "to [fd00::1]:7777 .",
		"192.168.1.20:7777/482":                             "to room 482 at 192.168.1.20:7777 .",
		"192.168.1.20:7777/48211":                           "to room 48211 at 192.168.1.20:7777 .",
		"192.168.1.20#7790":                                 "to 192.168.1.20:7790 .",
		"http://192.168.1.20:7790/#PIN":                     "to 192.168.1.20:7790 PIN.",
		"http://127.0.0.1:7777/#PIN":                        "to 127.0.0.1:7777 PIN.",
		"192.168.1.20#PIN":                                  "to 192.168.1.20:7777 PIN.",
		"darkcosmos://den.local/#PIN":                       "to den.local:7777 PIN.",
		"Join me! http://[fd00::1]:7777/#PIN, at 8":         "to [fd00::1]:7777 PIN.",
		"Join me:<http://192.168.1.20:7777/#PIN>.":          "to 192.168.1.20:7777 PIN.",
		"Join me! http://192.168.1.20:7777/":                "to 192.168.1.20:7777 .",
		"Join me! https://relay.example/#K7QXM":             "to room K7QXM .",
		"(see https://relay.example/#K7QXM.PIN.01234567) 🚀": "to room K7QXM .",
		"https://relay.example/#k7 qxm":                     "to room K7QXM .",
		"http://192.168.1.20:7777/#0011":                    "cut short",
		"http://192.168.1.20:7777/#00112233445566778899":    "cut short",
		"https://relay.example/#K7QXM.0011":                 "cut short",
		"https://relay.example/#K7QXM.PIN":                  "cut short",
		"https://relay.example/#K7QX":                       "has five letters",
		"http://relay.example/#K7QXM":                       "needs encryption",
	} {
		assert.Contains(t, aimedAt(&Options{Relay: server}, typed), want, typed)
	}
	assert.Equal(t, "to 192.168.1.20:7777 PIN.", aimedAt(&Options{}, "Join me! http://192.168.1.20:7777/#PIN"))
}

func TestAPageReachesWhoeverServedIt(t *testing.T) {
	for href, want := range map[string]string{
		"http://192.168.1.20:7777/": "to 192.168.1.20:7777 .", "http://[fd00::1]:7790/index.html?x#PIN": "to [fd00::1]:7790 PIN.",
		"http://den.local:7777/4821": "to room 4821 at den.local:7777 .", "http://den.local/4821#PIN": "to room 4821 at den.local:80 PIN.",
		"http://den.local/": "to den.local:80 .", "https://game.example.org/#PIN": "to game.example.org:443 PIN.",
	} {
		var o Options
		link, err := o.OpenedAt(href, true)
		require.NoError(t, err)
		assert.Equal(t, want, aimedAt(&o, link))
		assert.Equal(t, strings.HasPrefix(href, "https"), o.Home.TLS)
		assert.False(t, o.Relay.IsSet())
	}
	page := &Options{Home: direct.Home{Address: "192.168.1.20:7777"}}
	assert.Contains(t, aimedAt(page, "192.168.1.21"), "open http://192.168.1.21:7777/ in the browser")
	assert.Contains(t, aimedAt(page, "https://relay.example/#K7QXM"), "open that link in the browser")

	for href, want := range map[string]string{"http://127.0.0.1:8787/": "", "https://relay.example/#K7%20QXM": "https://relay.example/#K7 QXM"} {
		var o Options
		link, err := o.OpenedAt(href, false)
		require.NoError(t, err)
		assert.Equal(t, want, link)
		assert.True(t, o.Relay.IsSet() && !o.Home.IsSet())
	}
}

func FuzzAim(f *testing.F) {
	for _, seed := range []string{"Join me! http://192.168.1.20/#" + somePin, "a/#b c/#d", "#" + somePin, "https://r.example/#K7QXM.."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		var j JoinOptions
		if j.Aim(&Options{}, typed) == nil && j.pin != "" {
			assert.Contains(t, strings.ToLower(typed), string(j.pin))
			assert.GreaterOrEqual(t, len(j.pin), len(somePin))
		}
	})
}
