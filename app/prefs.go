package app

import (
	"errors"
	"fmt"
	"slices"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game/sound"
	"darkcosmos/internal/station"
)

// prefs are the stored settings, and what is in use. Flags make those differ, for one start only.
type prefs struct {
	settings.Settings
	options station.Options
	tv      bool
	// named is false while the name in use is a stand-in that nobody has chosen.
	named   bool
	comfort settings.Comfort
	// phoneMenus lets the phones that are gamepads work the menus.
	phoneMenus bool

	platform kit.Platform
	sound    *sound.Player
	notices  *notices
}

func loadPrefs(l launch, platform kit.Platform, sound *sound.Player, notices *notices) *prefs {
	stored, err := settings.File(l.options.DataDir).Load()
	if err != nil {
		l.options.Log.Warn(err.Error())
		notices.problem(err)
	}
	p := &prefs{Settings: stored, options: l.options, platform: platform, sound: sound, notices: notices}
	if l.flags.Name == "" && p.Name != "" {
		p.options.Name = p.Name
	}
	p.named = l.flags.Name != "" || p.Name != ""
	p.options.Listed = p.options.Listed || p.RelayList
	hosting, err := settings.HostingFile(l.options.DataDir).Load()
	if err != nil {
		notices.problem(err)
	}
	p.options.NoBrowser = p.options.NoBrowser || !hosting.Browser
	p.phoneMenus = hosting.PhoneMenus
	if !p.options.Relay.IsSet() {
		if err := p.useRelay(p.Relay); err != nil {
			notices.problem(fmt.Errorf("The relay in the settings is not in use. %w", err))
		}
	}
	p.comfort, err = settings.ComfortFile(l.options.DataDir).Load()
	notices.problem(err)
	sound.SetVolumes(p.comfort.Effects, p.comfort.Music)
	sound.SetMuted(p.Muted)
	p.setTV(l.tv || p.TV)
	return p
}

// change edits the stored settings, which another copy of the app may share, and those in use.
// The edit holds for this start even if it cannot be stored.
func (p *prefs) change(edit func(*settings.Settings)) {
	store(p.notices, settings.File(p.options.DataDir), edit)
	edit(&p.Settings)
	p.sound.SetMuted(p.Muted)
}

func (p *prefs) changeComfort(edit func(*settings.Comfort)) {
	store(p.notices, settings.ComfortFile(p.options.DataDir), edit)
	edit(&p.comfort)
	p.sound.SetVolumes(p.comfort.Effects, p.comfort.Music)
}

func (p *prefs) setAssist(on bool) { p.changeComfort(func(c *settings.Comfort) { c.Assist = on }) }

func (p *prefs) setBrowser(on bool) {
	store(p.notices, settings.HostingFile(p.options.DataDir), func(h *settings.Hosting) { h.Browser = on })
	p.options.NoBrowser = !on
}

func (p *prefs) setPhoneMenus(on bool) {
	store(p.notices, settings.HostingFile(p.options.DataDir), func(h *settings.Hosting) { h.PhoneMenus = on })
	p.phoneMenus = on
}

// store edits a file, and tells the player if that fails.
func store[T any](notices *notices, file datafile.File[T], edit func(*T)) {
	_, err := file.Update(func(stored *T) error {
		edit(stored)
		return nil
	})
	if _, ok := errors.AsType[*datafile.SetAsideError](err); ok {
		notices.problem(err)
	} else if err != nil {
		notices.tell("The settings were not saved: " + err.Error())
	}
}

// useRelay takes a relay's address as it was typed. With an error nothing is changed.
func (p *prefs) useRelay(typed string) error {
	server, err := station.ParseRelay(typed, p.options.Discovery.Interfaces)
	if err == nil {
		p.options.Relay = server
	}
	return err
}

func (p *prefs) setTV(on bool) {
	p.tv = on
	p.platform.SetTV(on)
}

func (p *prefs) setSound(on bool)   { p.change(func(s *settings.Settings) { s.Muted = !on }) }
func (p *prefs) setOverlay(on bool) { p.change(func(s *settings.Settings) { s.Overlay = on }) }

func (p *prefs) markControlsSeen() {
	if !p.ControlsSeen {
		p.change(func(s *settings.Settings) { s.ControlsSeen = true })
	}
}

func (p *prefs) isBound(key string) bool {
	return slices.ContainsFunc(p.Keys.Bindings(), func(b settings.Binding) bool { return *b.Key == key })
}

func (p *prefs) keyLabel(key string) string { return p.platform.KeyLabel(kit.Key(key)) }

// keyLabels is the bindings as they are printed on this keyboard.
func (p *prefs) keyLabels() settings.Keys {
	labels := p.Keys
	for _, b := range labels.Bindings() {
		*b.Key = p.keyLabel(*b.Key)
	}
	return labels
}
