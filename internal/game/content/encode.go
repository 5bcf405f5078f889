package content

// Layout, with counts and lengths as LEB128 and numbers as 32 bits:
//
//	edition u8
//	count, then for each key in order of name: name, value
//	count, then for each arena: id, name, width, height, count, spawns (x, y), count, rocks (x, y, radius),
//	and from edition 2 on its hazard u8 and guardian u8

import (
	"fmt"
	"slices"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
)

// edition rises with each release that adds keys. Bytes of an earlier edition may lack the keys
// that are tagged as added since, and get their built-in values. They may lack no other.
// A released built-in value never changes, so the built-in content of any edition decodes to today's.
const edition = 2

// Encode returns canonical bytes: equal values give equal bytes, however their files were written.
func (c *Content) Encode() []byte {
	b := wire.Buffer(nil).U8(edition).Var(uint32(len(keys)))
	for _, k := range keys {
		b = b.Text(k.Name).U32(uint32(k.Get(&c.Tunables)))
	}
	return c.appendArenas(b)
}

func (c *Content) appendArenas(b wire.Buffer) wire.Buffer {
	b = b.Var(uint32(len(c.Arenas)))
	for _, a := range c.Arenas {
		b = b.Text(a.ID).Text(a.Name).U32(uint32(a.Width)).U32(uint32(a.Height)).Var(uint32(len(a.Spawns)))
		for _, p := range a.Spawns {
			b = b.U32(uint32(p.X)).U32(uint32(p.Y))
		}
		b = b.Var(uint32(len(a.Rocks)))
		for _, r := range a.Rocks {
			b = b.U32(uint32(r.X)).U32(uint32(r.Y)).U32(uint32(r.Radius))
		}
		b = b.U8(uint8(a.Hazard)).U8(uint8(a.Guardian))
	}
	return b
}

// Decode reads what Encode wrote, and checks it as strictly as Load checks a file.
func Decode(data []byte) (*Content, error) {
	r := wire.NewReader(data)
	written := r.U8()
	if written > edition {
		return nil, fmt.Errorf("the content is from a newer Dark Cosmos (edition %d; this one reads up to %d)", written, edition)
	}
	c := &Content{Tunables: Default().Tunables}
	c.readTunables(r, written)
	c.readArenas(r, written)
	if err := r.Done(); err != nil {
		return nil, fmt.Errorf("the content is not valid: %w", err)
	}
	return c, nil
}

func (c *Content) readTunables(r *wire.Reader, written uint8) {
	wanted := slices.DeleteFunc(Keys(), func(k Key) bool { return k.Since > written })
	if n := r.Var(); written == 0 || n != uint32(len(wanted)) {
		r.Failf("it has %d keys of edition %d, where %d are expected", n, written, len(wanted))
	}
	for _, k := range wanted {
		if name := r.Text(maxKey); name != k.Name {
			r.Failf("it has the key %q where %s is expected", name, k.Name)
		}
		if err := k.Set(&c.Tunables, int64(int32(r.U32()))); err != nil {
			r.Failf("%w", err)
		}
	}
}

func (c *Content) readArenas(r *wire.Reader, written uint8) {
	number := func() int32 { return int32(r.U32()) }
	for range r.Count(MaxArenas) {
		a := Arena{ID: r.Text(maxKey), Name: r.Text(plaintext.MaxNameBytes), Width: number(), Height: number()}
		for range r.Count(MaxSpawns) {
			a.Spawns = append(a.Spawns, Point{number(), number()})
		}
		for range r.Count(MaxRocks) {
			a.Rocks = append(a.Rocks, Rock{number(), number(), number()})
		}
		// As under an overlay that does not name them, an arena of edition 1 has those of its built-in namesake.
		a.Hazard, a.Guardian = builtIn().arenas[a.ID].Hazard, builtIn().arenas[a.ID].Guardian
		if written >= 2 {
			a.Hazard, a.Guardian = Hazard(r.Below(uint8(len(hazardNames)))), Guardian(r.Below(uint8(len(guardianNames))))
		}
		if _, err := a.check(); err != nil {
			r.Failf("arena %q %w", a.ID, err)
		}
		if slices.Contains(c.arenaIDs(), a.ID) {
			r.Failf("it has arena %q twice", a.ID)
		}
		c.Arenas = append(c.Arenas, a)
	}
	if len(c.Arenas) == 0 {
		r.Failf("it has no arena")
	}
}
