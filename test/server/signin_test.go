//go:build unix

package server

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

func TestSignIn(t *testing.T) {
	t.Parallel()
	s := newMachine(t, withSecret).serve("--pilots", "4")
	s.AwaitText("secret_fingerprint=3eb1bd43")
	refused(t, s.join("Ann"), "token", "needs a sign-in")
	stranger := &machine{t, s.dir, []string{withSecret + "!"}}
	refused(t, s.join("Ann", "--token", stranger.grant("token issue", "ann", "Ace")), "token", "another secret")
	until(t, "both rejections", func() bool { return strings.Count(s.Stderr(), "secret_fingerprint=3eb1bd43") >= 3 })
	assert.Equal(t, 2, strings.Count(s.Stderr(), "sign-in rejected"), "a client does not retry")

	// A code that a room has refused is good again on the same device, and on no other.
	token, code, tv := s.grant("token issue", "ann", "Ace"), s.grant("invite", "bob", "Bee"), newMachine(t)
	ann := s.join("Ann", "--token", "Bearer "+token[:50]+"\r\n"+token[50:]+"\n", "--open", "Ann's", "--password", "sesame")
	ann.Await("signed_in", "name=Ace")
	ann.Await("joined")
	refused(t, s.joinFrom(tv, "TV", "--token", code, "--room", "Ann's"), "password", "needs a password")
	refused(t, s.join("Eve", "--token", code), "token", "has been used")
	bob := s.joinFrom(tv, "TV", "--token", code, "--room", "Ann's", "--password", "sesame")
	ann.Await("pilot_joined", "name=Bee")

	// One pilot has one seat, whatever the number of devices.
	s.join("Ann's phone", "--token", token, "--room", "main").Await("joined", "name=main")
	assert.Equal(t, 3, ann.Wait())
	s.run("admin", "ban", "bob")
	assert.Equal(t, 3, bob.Wait())
	refused(t, s.joinFrom(tv, "TV"), "banned", "banned")
	s.run("admin", "unban", "bob")
	assert.NotContains(t, s.Stderr()+s.Stdout()+ann.Stdout()+ann.Stderr(), token[50:])

	// Another certificate at the same address gets no token, though it would accept this one.
	require.Zero(t, s.Stop())
	s.machine = newMachine(t, withSecret, "GAMESERVER_DB="+s.dir+"/server.db")
	s.restart()
	refused(t, s.joinFrom(tv, "TV"), "token", "needs a sign-in")
}

func TestGoldIsEarnedAndSpentOnTheServer(t *testing.T) {
	t.Parallel()
	s := newMachine(t, withSecret).serve(append(rich, "--ticks", "480", "--set", "weapon.blaster.damage=1000", "--set", "weapon.blaster.interval_ticks=4")...)
	ann := s.sit("Ann", netplay.GuestOptions{Token: s.grant("token issue", "ann", "Ace")})
	progress := func(v *station.View) profile.Profile {
		p, err := profile.Decode(v.Account.Progress)
		require.NoError(t, err)
		return p
	}
	require.NoError(t, ann.Order(profile.Order{Item: "tractor", Level: 1}))
	see(t, ann, "the shop's refusal", func(v *station.View) bool { return strings.Contains(v.Account.Note, "you have 0") })
	require.NoError(t, ann.Wish(true, game.Setup{Hull: game.Bulwark}))
	v := see(t, ann, "the run", func(v *station.View) bool { return v.Phase == netplay.Flying })
	assert.Equal(t, game.Scout, v.Sim.Pilot(0).Hull, "the device's own purchases do not count")
	_, err := ann.Save("")
	assert.ErrorContains(t, err, "server keeps this run")

	v = see(t, ann, "the end", func(v *station.View) bool { return v.Result != nil && progress(v).Gold > 0 })
	earned := v.Sim.Pilot(0).Gold
	require.Equal(t, earned, progress(v).Gold)
	require.NoError(t, ann.Order(profile.Order{Item: "tractor", Level: 1}))
	v = see(t, ann, "the purchase", func(v *station.View) bool {
		setup, _ := game.DecodeSetup(v.Roster.Seats[0].Setup)
		require.Empty(t, v.Account.Note)
		return setup.Boosts[game.Tractor] == 1
	})
	assert.Less(t, progress(v).Gold, earned)
	assert.EqualValues(t, progress(v).Gold, s.gold("Ace"))
}

// crewGold is that of the first room, as watchers see it.
func (s *served) crewGold() int {
	var frame struct{ Rooms []struct{ Gold int } }
	require.NoError(s.t, json.Unmarshal([]byte(s.get("/snapshot")), &frame))
	return frame.Rooms[0].Gold
}
