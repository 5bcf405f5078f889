package rooms

import (
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
)

// guestSetup gives a signed-in pilot's guest what that pilot has bought, and its own choice of hull and assist.
func guestSetup(of lobby.Account, wished []byte) []byte {
	bought, err := profile.Decode(of.Progress)
	wish, wishErr := game.DecodeSetup(wished)
	if err != nil || wishErr != nil {
		return of.Pilot.Setup
	}
	setup := bought.SetupWith(wish.Hull)
	setup.Assist = wish.Assist
	return setup.Encode()
}
