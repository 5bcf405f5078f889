package controller

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/render"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// screen is all that a seated phone shows. It has a Lobby, a Ship, or while it waits neither.
type screen struct {
	Room   string `json:"room"`
	Name   string `json:"name"`
	Colour string `json:"colour,omitempty"`
	// Status says what goes on, and Note why the last order failed.
	Status string       `json:"status"`
	Note   string       `json:"note,omitempty"`
	Menus  bool         `json:"menus"`
	Assist bool         `json:"assist"`
	Lobby  *lobbyScreen `json:"lobby,omitempty"`
	Ship   *shipScreen  `json:"ship,omitempty"`
}

type lobbyScreen struct {
	Ready bool       `json:"ready"`
	Hull  game.Hull  `json:"hull"`
	Hulls []hullCard `json:"hulls"`
}

// hullCard's place in Hulls is its game.Hull.
type hullCard struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Owned       bool   `json:"owned"`
}

type shipScreen struct {
	Health    int32 `json:"health"`
	MaxHealth int32 `json:"maxHealth"`
	// The charges run from 0 to 100.
	Dash   int32 `json:"dash"`
	Decoy  int32 `json:"decoy"`
	Drones int32 `json:"drones"`
	Hits   int32 `json:"hits"`
	Downed bool  `json:"downed"`
	// Paused is by this pilot.
	Paused bool         `json:"paused"`
	Offer  *offerScreen `json:"offer,omitempty"`
}

type offerScreen struct {
	Roll    uint32 `json:"roll"`
	Seconds int    `json:"seconds"`
	Rerolls int32  `json:"rerolls"`
	Cards   []card `json:"cards"`
}

type card struct {
	Name        string `json:"name"`
	Gain        string `json:"gain"`
	Description string `json:"description"`
}

// Show sends each phone its screen, if that is due. It comes after the device's beat.
func (h *Hub) Show(now time.Duration) {
	for _, p := range h.pilots {
		if p == nil || p.phone == nil {
			continue
		}
		ph, state := p.phone, h.device.State()
		p.feel(state)
		if ph.shown != nil && now-ph.shownAt < showEvery {
			continue
		}
		message := reply{Screen: p.screen(now, state)}.encode()
		if !bytes.Equal(message, ph.shown) || now-ph.shownAt >= repeatEvery {
			ph.shown, ph.shownAt = message, now
			ph.link.Send(message)
		}
	}
}

func (p *pilot) feel(state *State) {
	if state.Sim == nil {
		return
	}
	hitTicks := state.Sim.Pilot(state.Places[p.place].Seat).HitTicks
	if hitTicks > p.hitTicks {
		p.hits++
	}
	p.hitTicks = hitTicks
}

func (p *pilot) screen(now time.Duration, state *State) *screen {
	s := &screen{Room: state.Roster.Name, Name: cmp.Or(state.member(p.place).Name, p.name), Menus: state.Menus, Assist: p.assist}
	seat := state.Places[p.place].Seat
	if seat < session.Seats {
		tint := render.Tints[seat]
		s.Colour = fmt.Sprintf("#%02x%02x%02x", tint.R, tint.G, tint.B)
	}
	if now < p.noteUntil {
		s.Note = p.note
	}
	switch {
	case state.Searching:
		s.Status = "The room has lost its host, and is looking for it…"
	case seat >= session.Seats:
		s.Status = "Asking for a seat…"
	case state.Phase == netplay.InLobby:
		s.Lobby, s.Status = p.lobbyScreen(state), lobbyStatus(state)
	case state.Phase == netplay.Flying && state.Sim != nil && state.Sim.Pilot(seat).Present:
		s.Ship, s.Status, s.Assist = p.shipScreen(state, seat), runStatus(state, seat), state.Sim.Pilot(seat).Assist
	default:
		s.Status = "Joining the run…"
	}
	return s
}

func (p *pilot) lobbyScreen(state *State) *lobbyScreen {
	s := &lobbyScreen{Ready: state.member(p.place).Ready, Hull: p.setup.Hull}
	for hull := range game.HullCount {
		s.Hulls = append(s.Hulls, hullCard{hull.String(), hull.Description(), state.Hulls[hull]})
	}
	return s
}

func lobbyStatus(state *State) string {
	if state.Roster.Countdown > 0 {
		return fmt.Sprintf("The run starts in %d s.", state.Roster.Countdown)
	}
	outcome := map[session.End]string{session.Finished: "The run is over. ", session.GameOver: "The run is lost. "}
	taken, ready := state.Roster.Count()
	return fmt.Sprintf("%s%d of %d ready.", outcome[state.Last.End], ready, taken)
}

func (p *pilot) shipScreen(state *State, seat uint8) *shipScreen {
	ship := state.Sim.Pilot(seat)
	s := &shipScreen{
		Health: ship.Health, MaxHealth: ship.MaxHealth, Hits: p.hits, Downed: ship.Downed,
		Dash: ship.DashPercent, Decoy: ship.DecoyPercent, Drones: state.Sim.DroneBay(seat).Percent,
		Paused: state.Last.Pause&session.PausedBy(seat) != 0,
	}
	if offer, open := state.Sim.Offer(seat); open {
		s.Offer = &offerScreen{Roll: offer.Roll, Seconds: offer.SecondsLeft, Rerolls: offer.Rerolls}
		for _, c := range offer.Choices {
			s.Offer.Cards = append(s.Offer.Cards, card{c.Name, c.Step(), c.Description})
		}
	}
	return s
}

// runStatus says why the ship does not fly, if it does not.
func runStatus(state *State, own uint8) string {
	var pausing, choosing []string
	for seat := range uint8(session.Seats) {
		ship := state.Sim.Pilot(seat)
		if seat != own && state.Last.Pause&session.PausedBy(seat) != 0 {
			pausing = append(pausing, state.Roster.Seats[seat].Name)
		}
		if seat != own && ship.Choosing && !ship.Parked {
			choosing = append(choosing, ship.Name)
		}
	}
	switch ship := state.Sim.Pilot(own); {
	case pausing != nil:
		return "Paused by " + strings.Join(pausing, ", ")
	case choosing != nil:
		return "Waiting for " + strings.Join(choosing, ", ") + " to pick"
	case state.Sim.Portal().Stage == game.PortalChoosing:
		return "The host picks the next arena"
	case ship.Downed && ship.RevivePercent > 0:
		return fmt.Sprintf("Being revived: %d%%", ship.RevivePercent)
	case ship.Downed:
		return "You are down. A pilot who flies close can revive you."
	}
	return ""
}

// sentence makes one of the game's and the lobby's clauses stand alone.
func sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(clause[size:], ".") + "."
}
