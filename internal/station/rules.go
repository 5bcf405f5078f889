package station

import (
	"fmt"
	"slices"
	"strings"

	"darkcosmos/discovery"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/version"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// rules is Dark Cosmos as the driver sees it.
type rules struct {
	content *content.Content
	build   lobby.Build
}

// Rules returns the game with that content.
func Rules(c *content.Content) netplay.Rules {
	return rules{c, lobby.Build{
		Protocol: lobby.Protocol, Rules: game.RulesVersion, Channel: game.Channel, Probe: game.ProbeChecksum(),
		App: version.App, Platform: version.Platform, Content: c.Hash(), Arenas: c.ArenaHash(),
	}}
}

func (r rules) Build() lobby.Build { return r.build }
func (r rules) Content() []byte    { return r.content.Encode() }

func (r rules) NewGame(run session.Run) (session.Game, error) { return game.New(r.content, run.Start) }

func (rules) CheckSetup(setup []byte) error {
	_, err := game.DecodeSetup(setup)
	return err
}

// ContentHash is what a room with that content is listed with.
func ContentHash(c *content.Content) uint64 {
	return netplay.ContentHash(lobby.Build{Content: c.Hash(), Arenas: c.ArenaHash()})
}

// Mismatch says why a listed room would refuse this device, or is nil. With lobby.WrongContent
// the player can still join by adopting the host's settings.
func Mismatch(room discovery.Room, c *content.Content) *lobby.Refusal {
	here := lobby.Build{Protocol: lobby.Protocol, Rules: game.RulesVersion, Channel: game.Channel, Content: ContentHash(c)}
	return lobby.Build{Protocol: room.Protocol, Rules: room.Rules, Channel: room.Channel, Content: room.ContentHash}.Admits(here)
}

// Differences is the cause of a refusal for content. It has the host's values as A.
type Differences []content.Difference

func (differences Differences) Error() string {
	text := "its settings differ."
	for _, d := range differences {
		text += fmt.Sprintf(" %s is %s there and %s here.", d.Key, d.A, d.B)
	}
	return text + " Use the host's settings to join."
}

// adoptContent takes a host's content in place of the device's own if the player allows. A server's
// default spawn is its own affair, and taken without asking.
func adoptContent(own *content.Content, encoded []byte, allowed, dedicated bool) (*content.Content, error) {
	theirs, err := content.Decode(encoded)
	if err != nil {
		return nil, fmt.Errorf("its settings differ, and cannot be used here: %w.", err)
	}
	differences := content.Diff(theirs, own)
	matters := func(d content.Difference) bool { return !strings.HasPrefix(d.Key, "spawn.fallback_") }
	if allowed || dedicated && !slices.ContainsFunc(differences, matters) {
		return theirs, nil
	}
	return nil, Differences(differences)
}
