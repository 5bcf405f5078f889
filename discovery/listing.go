package discovery

import (
	"net/netip"
	"slices"
	"time"

	"darkcosmos/internal/codec/wire"
)

// Listing is a room as a relay shows it to devices behind its host's public address.
type Listing struct {
	Room
	// Code joins the room through the relay. It is not part of the encoding.
	Code string
	// Addrs are the host's, best first. Only private ones are encoded or decoded: a stranger who
	// shares the public address must not be able to aim queries at the internet.
	Addrs []netip.AddrPort
}

func isPrivate(a netip.AddrPort) bool {
	ip := a.Addr()
	return a.Port() != 0 && (ip.IsPrivate() || ip.IsLoopback() || ip.Is4() && ip.IsLinkLocalUnicast())
}

// MarshalBinary writes a status record, a count, and that many addresses. It does not fail.
func (l Listing) MarshalBinary() ([]byte, error) {
	addrs := slices.DeleteFunc(slices.Clone(l.Addrs), func(a netip.AddrPort) bool { return !isPrivate(a) })
	addrs = addrs[:min(len(addrs), crowd)]
	b := wire.Buffer(nil).Bytes(record(l.Room)).U8(uint8(len(addrs)))
	for _, a := range addrs {
		b = b.Bytes(a.Addr().AsSlice()).U16(a.Port())
	}
	return b, nil
}

// UnmarshalBinary reads what MarshalBinary wrote, and ignores what a later version has added.
func (l *Listing) UnmarshalBinary(data []byte) error {
	r := wire.NewReader(data)
	fields := wire.NewReader(r.Bytes(maxPacket))
	if l.Room, l.Addrs = readRecord(fields), nil; fields.Err() != nil {
		return fields.Err()
	}
	for range r.Below(crowd + 1) {
		ip, _ := netip.AddrFromSlice(r.Bytes(16))
		if a := netip.AddrPortFrom(ip.Unmap(), r.U16()); isPrivate(a) {
			l.Addrs = append(l.Addrs, a)
		}
	}
	return r.Err()
}

// followRelay keeps the table in step with the relay's listings.
func (b *Browser) followRelay() {
	b.running.Go(func() {
		b.cfg.Relay(b.ctx, func(listings []Listing) {
			listings = listings[:min(len(listings), maxRemembered)]
			var fresh bool
			b.update(func(now time.Time) { fresh = b.table.setListings(now, listings) })
			if fresh {
				// A row that the LAN leads to should not be shown as the relay's first.
				sleep(b.ctx, 2*retryInterval)
				b.update(func(time.Time) { b.table.listings, b.table.dirty = listings, true })
			}
		})
	})
	for b.ctx.Err() == nil {
		sleep(b.ctx, rememberInterval)
		b.update(func(now time.Time) { b.table.setListings(now, b.table.listings) })
	}
}

// setListings asks at every listed address, but takes only the rooms that were listed before.
// It reports whether there are others.
func (t *table) setListings(now time.Time, listings []Listing) (fresh bool) {
	var kept []Listing
	for _, l := range listings {
		if slices.ContainsFunc(t.listings, func(old Listing) bool { return old.Code == l.Code }) {
			kept = append(kept, l)
		}
		for _, addr := range l.Addrs {
			t.hint(now, hint{via: viaRelay, addr: addr})
		}
	}
	t.listings, t.dirty = kept, true
	return len(kept) < len(listings)
}

// addListings gives rows their codes, and a row to each room that only the relay leads to.
func (t *table) addListings(drafts []*draft) []*draft {
	for _, l := range t.listings {
		drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return !d.Reachable && d.ID == l.ID })
		i := slices.IndexFunc(drafts, func(d *draft) bool { return keyOf(d.Room) == keyOf(l.Room) })
		if i < 0 {
			i, drafts = len(drafts), append(drafts, &draft{Host: Host{Room: l.Room, Reachable: true}})
		}
		drafts[i].Code, drafts[i].via[viaRelay] = l.Code, true
	}
	return drafts
}
