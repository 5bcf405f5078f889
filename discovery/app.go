package discovery

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"darkcosmos/internal/codec/wire"
)

// app is a Config's App.
type app string

const ownID = "darkcosmos"

// appForm, with maxAppID, keeps an id to what RFC 6335 allows in a service's name.
var appForm = regexp.MustCompile(`^[A-Za-z]([ -]?[A-Za-z0-9])*$`)

func (c Config) app() app { return app(c.App) }

func (a app) check() error {
	if !appForm.MatchString(a.name()) || len(a.id()) > maxAppID {
		return fmt.Errorf("%q can't be an application's identity. Use at most %d ASCII letters, digits and hyphens, "+
			"starting with a letter. Single spaces may part its words.", a.name(), maxAppID)
	}
	return nil
}

// name is for players, and id for the network.
func (a app) name() string { return cmp.Or(string(a), "Dark Cosmos") }
func (a app) id() string   { return strings.ToLower(strings.ReplaceAll(a.name(), " ", "")) }

func (a app) serviceType() string { return "_" + a.id() + "._udp" }
func (a app) serviceName() string { return a.serviceType() + ".local." }

// wrap marks a packet as this application's. Those of Dark Cosmos have no mark.
func (a app) wrap(packet []byte) []byte {
	if a.id() == ownID {
		return packet
	}
	return wire.Buffer(appMagic).Text(a.id()).Raw(packet)
}

// unwrap takes the mark off. Of another application's packet it leaves nothing that parses.
func (a app) unwrap(b []byte) []byte {
	if packet, ok := bytes.CutPrefix(b, a.wrap(nil)); ok {
		return packet
	}
	return nil
}

// loopback names the choice that keeps everything on this machine, and how to undo it.
func (a app) loopback() (choice, undo string) {
	if a.id() == ownID {
		return "--interface lo", "leave the flag out"
	}
	return `"lo"`, "choose another interface"
}
