package discovery

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"darkcosmos/internal/lan/netif"
)

// rowKey is a row's identity. With the fingerprint in it, a stranger who copies an id gets a row of their own.
type rowKey struct {
	id          uint64
	fingerprint [32]byte
}

func keyOf(r Room) rowKey { return rowKey{r.ID, r.Fingerprint} }

// draft is a row being put together.
type draft struct {
	Host
	via  [sources]bool
	turn int // how many rows its machine had before it
}

// list brings t.rows up to date, and reports whether they changed.
func (t *table) list() bool {
	if !t.dirty {
		return false
	}
	t.dirty = false
	drafts := t.addListings(t.drafts())
	if len(drafts) > maxHosts {
		// Machines take turns, so that one with many rooms crowds out no other.
		slices.SortStableFunc(drafts, func(a, b *draft) int {
			return cmp.Or(compareBool(!a.Reachable, !b.Reachable), cmp.Compare(a.turn, b.turn))
		})
		drafts = drafts[:maxHosts]
	}
	var rows []Host
	for _, d := range drafts {
		for via, used := range d.via {
			if used {
				d.Via = append(d.Via, sourceNames[via])
			}
		}
		d.Remembered = d.via[viaRemembered]
		rows = append(rows, d.Host)
	}
	slices.SortFunc(rows, func(a, b Host) int {
		return cmp.Or(compareBool(!a.Reachable, !b.Reachable), cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)),
			cmp.Compare(a.ID, b.ID), a.Addr.Compare(b.Addr))
	})
	label(rows)
	changed := !reflect.DeepEqual(rows, t.rows)
	t.rows = rows
	return changed
}

// drafts merges the endpoints into one row a room. A row takes its facts from its best address.
func (t *table) drafts() []*draft {
	endpoints := slices.DeleteFunc(slices.Collect(maps.Values(t.endpoints)), func(e *endpoint) bool { return !e.alive() && !e.blocked })
	slices.SortFunc(endpoints, func(a, b *endpoint) int {
		return cmp.Or(compareBool(a.blocked, b.blocked), compareBool(a.missed > 2*overdue, b.missed > 2*overdue),
			cmp.Compare(t.rank(a.addr.Addr()), t.rank(b.addr.Addr())), a.added.Compare(b.added), a.addr.Compare(b.addr))
	})
	var drafts []*draft
	byKey, answering, turns := map[rowKey]*draft{}, map[uint64]bool{}, map[netip.Addr]int{}
	for _, e := range endpoints {
		rooms := e.rooms
		if e.blocked {
			if answering[e.id] {
				continue
			}
			rooms = []Room{{ID: e.id, Name: e.name}}
		} else {
			answering[e.id] = true
		}
		for _, room := range rooms {
			d := byKey[keyOf(room)]
			switch {
			case d == nil && turns[e.addr.Addr()] == maxHosts:
				continue
			case d == nil:
				d = &draft{Host: Host{Room: room, Addr: e.addr, Reachable: !e.blocked}, turn: turns[e.addr.Addr()]}
				if e.blocked {
					d.Problem = e.problem
				} else {
					d.Ping, answering[room.ID] = e.ping, true
				}
				turns[e.addr.Addr()]++
				byKey[keyOf(room)], drafts = d, append(drafts, d)
			case !e.blocked && len(d.Others) < crowd:
				d.Others = append(d.Others, e.addr)
			}
			for via, at := range e.hinted {
				d.via[via] = d.via[via] || !at.IsZero()
			}
		}
	}
	return drafts
}

// rank prefers an address on this device's best link. One behind a router comes before only
// IPv6 link-local ones, which are awkward to show and to remember.
func (t *table) rank(a netip.Addr) int {
	switch i := netif.Find(t.links, a); {
	case a.Zone() != "":
		return len(t.links) + 1
	case i >= 0:
		return i
	}
	return len(t.links)
}

func (t *table) problem(addr netip.AddrPort, refused bool) string {
	silent := fmt.Sprintf("UDP port %d at %s does not answer.", addr.Port(), addr.Addr())
	advice, sure := t.obstacle(t.links, addr.Addr(), refused)
	switch {
	case sure:
		return sentences("It announces itself, but", silent, advice)
	case netif.Find(t.links, addr.Addr()) < 0:
		return sentences("It announces itself from another subnet, and", silent,
			"Put both devices on the same network, or let that port through the router and the host's firewall.")
	}
	allow := fmt.Sprintf("Allow %s, or UDP port %d, in the host's firewall.", t.app.name(), addr.Port())
	return sentences("It announces itself, but", silent, advice, allow, netif.Isolation)
}

// sentences joins the parts that are not empty.
func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// label gives each row the shortest label that no other has.
func label(rows []Host) {
	forms := []func(Host) string{
		func(h Host) string { return h.Name },
		func(h Host) string {
			if !h.Addr.IsValid() {
				return fmt.Sprintf("%s (%s)", h.Name, h.Where())
			}
			return fmt.Sprintf("%s (%s)", h.Name, h.Addr.Addr())
		},
		func(h Host) string { return fmt.Sprintf("%s (%s)", h.Name, h.Where()) },
		func(h Host) string { return fmt.Sprintf("%s (%s, room %04x)", h.Name, h.Where(), uint16(h.ID)) },
	}
	uses := map[string]int{}
	for n, form := range forms {
		counted := map[string]int{}
		for i := range rows {
			if n == 0 || uses[strings.ToLower(rows[i].Label)] > 1 {
				rows[i].Label = form(rows[i])
			}
			counted[strings.ToLower(rows[i].Label)]++
		}
		uses = counted
	}
}

// compareBool puts false first.
func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
