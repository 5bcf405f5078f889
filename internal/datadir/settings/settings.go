// Package settings keeps the window's choices between starts, in settings.toml.
package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/datafile"
)

// Settings is the content of settings.toml.
type Settings struct {
	// Name is the pilot's. Empty means the machine's.
	Name  string `toml:"name"`
	TV    bool   `toml:"tv"`
	Muted bool   `toml:"muted"`
	// NoVibration keeps a phone or a gamepad still in a browser.
	NoVibration bool `toml:"no_vibration,omitempty"`
	// Overlay shows the network's figures during a run.
	Overlay bool `toml:"network_overlay"`
	// ControlsSeen is set once the controls card has been shown.
	ControlsSeen bool `toml:"controls_seen"`
	// Relay is a relay's URL, or empty to stay on the LAN.
	Relay string `toml:"relay"`
	// RelayList has the relay list hosted rooms to devices behind the same public address.
	RelayList bool `toml:"relay_list"`
	Keys      Keys `toml:"keys"`
}

// Keys holds each action's key, named after its place on a US keyboard. No two are the same.
type Keys struct {
	Up      string `toml:"up"`
	Left    string `toml:"left"`
	Down    string `toml:"down"`
	Right   string `toml:"right"`
	Dash    string `toml:"dash"`
	Decoy   string `toml:"decoy"`
	Drones  string `toml:"drones"`
	Bay     string `toml:"drone_bay"`
	Chat    string `toml:"chat"`
	Mute    string `toml:"mute"`
	Overlay string `toml:"network_overlay"`
}

// Default is the settings of a first start.
func Default() Settings {
	return Settings{Keys: Keys{
		Up: "W", Left: "A", Down: "S", Right: "D", Dash: "Space", Decoy: "E", Drones: "Q", Bay: "B", Chat: "T", Mute: "M", Overlay: "N",
	}}
}

// File is a data folder's settings.toml.
func File(dataDir string) datafile.File[Settings] {
	return datafile.File[Settings]{Path: filepath.Join(dataDir, "settings.toml"), Format: 1, Default: Default, Check: check}
}

func check(s *Settings) error {
	s.Name = plaintext.Clean(s.Name)
	if length := utf8.RuneCountInString(s.Name); length > plaintext.MaxName {
		return fmt.Errorf("the name has %d characters, and the limit is %d", length, plaintext.MaxName)
	}
	used := map[string]string{}
	for _, b := range s.Keys.Bindings() {
		key, ok := keyName(*b.Key)
		if !ok {
			return fmt.Errorf("%q is not a key that %q can have", *b.Key, b.Action)
		}
		if other := used[key]; other != "" {
			return fmt.Errorf("%q and %q both have the key %s", other, b.Action, key)
		}
		*b.Key, used[key] = key, b.Action
	}
	return nil
}

// Binding is one action as a menu shows it, and its place in a Keys.
type Binding struct {
	Action string
	Key    *string
}

// Bindings lists every action.
func (k *Keys) Bindings() []Binding {
	return []Binding{
		{"Up", &k.Up}, {"Left", &k.Left}, {"Down", &k.Down}, {"Right", &k.Right}, {"Dash", &k.Dash}, {"Decoy", &k.Decoy},
		{"Deploy drones", &k.Drones}, {"Drone bay", &k.Bay}, {"Chat", &k.Chat}, {"Mute", &k.Mute}, {"Network overlay", &k.Overlay},
	}
}

// Bind gives an action a key that is Bindable. An action that had it gets this one's old key.
func (k *Keys) Bind(action, key string) {
	all := k.Bindings()
	own := all[slices.IndexFunc(all, func(b Binding) bool { return b.Action == action })].Key
	for _, b := range all {
		if *b.Key == key {
			*b.Key = *own
		}
	}
	*own = key
}
