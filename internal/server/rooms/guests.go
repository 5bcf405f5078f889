package rooms

import (
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
)

// guestSetup gives a signed-in pilot's guest what that pilot has bought, and its own choice among those hulls.
func guestSetup(of lobby.Account, wished []byte) []byte {
	bought, err := profile.Decode(of.Progress)
	wish, wishErr := game.DecodeSetup(wished)
	if err != nil || wishErr != nil {
		return of.Pilot.Setup
	}
	return bought.SetupWith(wish.Hull).Encode()
}
