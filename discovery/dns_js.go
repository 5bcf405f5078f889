package discovery

import (
	"context"
	"net/netip"

	"darkcosmos/internal/lan/netif"
)

// A page can neither use Bonjour nor look a name up, so it links none of that.

func lookUp(context.Context, Config, string) []netip.Addr { return nil }

func (*Announcer) register(context.Context) {}

type bonjourListener struct{}

func (bonjourListener) open(*Browser, []netif.Link) {}
func (bonjourListener) ask(app)                     {}
func (bonjourListener) followUp()                   {}
func (bonjourListener) close()                      {}
