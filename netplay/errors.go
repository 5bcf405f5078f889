package netplay

import (
	"errors"

	"darkcosmos/lobby"
)

// Rejection is the error of a join that was refused.
type Rejection struct {
	Reason  lobby.Reason
	Message string
	// Cause is the error from GuestOptions.Adopt, if that refused.
	Cause error
	// Ships are those on offer, if the reason is lobby.ShipsWait.
	Ships []lobby.Ship
	// SignedIn means that a server took the token or invite code before the refusal.
	SignedIn bool
}

func (r *Rejection) Error() string { return r.Message }
func (r *Rejection) Unwrap() error { return r.Cause }

// Departure is the error of a device that was in a room and is no longer, against its wish.
type Departure struct {
	Reason  Ending
	Message string
}

func (d *Departure) Error() string { return d.Message }

// Why a wish cannot be carried out just now.
var (
	ErrNotHost   = errors.New("Only the host can do that.")
	ErrNotInRoom = errors.New("This device is not connected to a room.")
	errNoRun     = errors.New("No run is under way.")
)

var noSuchRoom = &lobby.Refusal{Reason: lobby.NoRoom, Text: "that room is not open there any more."}
