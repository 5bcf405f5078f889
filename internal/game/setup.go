package game

import (
	"fmt"

	"darkcosmos/internal/codec/wire"
)

// Setup is what a device's profile brings to its own pilot. The zero value is a new player.
type Setup struct {
	Hull   Hull
	Boosts [BoostCount]uint8 // each up to MaxLevel
	// Unlocked marks the weapons bought in the shop. It means nothing for those that are never locked.
	Unlocked [WeaponCount]bool
	// Assist makes the run gentler for this pilot alone. SetAssist changes it in a run.
	Assist bool `since:"2"`
	// Feats each bring their reward.
	Feats FeatSet `since:"2"`
}

// Locked reports whether level-ups leave this upgrade out.
func (s Setup) Locked(u Upgrade) bool { return (u == Seeker || u == Lance) && !s.Unlocked[u] }

const setupFormat = 2

// Encode returns the bytes for session.Pilot.Setup: format, hull, each boost's level, each weapon's mark,
// and from format 2 on the assist and the feats (u16).
func (s Setup) Encode() []byte {
	b := wire.Buffer(nil).U8(setupFormat).U8(uint8(s.Hull)).Raw(s.Boosts[:])
	for _, unlocked := range s.Unlocked {
		b = b.Bool(unlocked)
	}
	return b.Bool(s.Assist).U16(uint16(s.Feats))
}

// DecodeSetup reads and checks what Encode wrote. No bytes at all are a new player.
func DecodeSetup(b []byte) (Setup, error) {
	var s Setup
	if len(b) == 0 {
		return s, nil
	}
	r := wire.NewReader(b)
	format := r.U8()
	if format == 0 || format > setupFormat {
		r.Failf("it has format %d, and this version reads formats up to %d", format, setupFormat)
	}
	s.Hull = Hull(r.U8())
	r.Fill(s.Boosts[:])
	for i := range s.Unlocked {
		s.Unlocked[i] = r.Bool()
	}
	if format >= 2 {
		s.Assist, s.Feats = r.Bool(), FeatSet(r.U16())
	}
	err := r.Done()
	if err == nil {
		err = s.check()
	}
	if err != nil {
		return Setup{}, fmt.Errorf("the ship's setup is not valid: %w", err)
	}
	return s, nil
}

func (s Setup) check() error {
	if s.Hull >= HullCount {
		return fmt.Errorf("there is no hull number %d", uint8(s.Hull))
	}
	if s.Feats&^AllFeats != 0 {
		return fmt.Errorf("the feats %#x are unknown", uint16(s.Feats))
	}
	for boost, level := range s.Boosts {
		if level > MaxLevel {
			return fmt.Errorf("%v is at level %d, and the highest is %d", Boost(boost), level, MaxLevel)
		}
	}
	return nil
}
