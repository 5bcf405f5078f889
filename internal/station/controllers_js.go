package station

import (
	"time"

	"darkcosmos/session"
)

// controllers is empty in a page, which cannot listen and so serves no phone.
type controllers struct{}

func newControllers(*Station) *controllers                              { return nil }
func (*controllers) readShop()                                          {}
func (*controllers) steer(time.Duration, *[session.Seats]session.Input) {}
func (*controllers) show(time.Duration)                                 {}
func (*controllers) sweep()                                             {}
func (*controllers) hear(Event)                                         {}
func (*controllers) places() (none [session.Seats]bool)                 { return none }
func (*controllers) close(error)                                        {}
