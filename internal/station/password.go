package station

import (
	"context"
	"time"

	"darkcosmos/lobby"
)

// A page has one thread, and draws only while every goroutine waits. So work stops after workFor, for long
// enough that Go hands the thread back.
const workFor, restFor = 4 * time.Millisecond, 2 * time.Millisecond

// passwordKey is lobby.PasswordKey without holding up a frame, or nil once ctx has ended. In a page it must not
// be called from an event's handler, which cannot wait.
func passwordKey(ctx context.Context, password string, room uint64) []byte {
	began := time.Now()
	return lobby.PasswordKeyInSteps(password, room, func() bool {
		if inBrowser && time.Since(began) >= workFor {
			time.Sleep(restFor)
			began = time.Now()
		}
		return ctx.Err() == nil
	})
}
