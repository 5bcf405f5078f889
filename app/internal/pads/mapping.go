package pads

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/codec/plaintext"
)

// Mapping is one line of SDL's format:
//
//	GUID,Name,a:b0,dpup:h0.1,leftx:a0,lefty:a1~,lefttrigger:+a2,-rightx:b4,platform:Linux,
//
// One that binds nothing says that the device is no gamepad.
type Mapping struct {
	GUID, Name string
	// Platform is empty for a line that holds on all.
	Platform string
	bindings []binding
}

type binding struct {
	// target is SDL's name for a control. Before that of an axis, + or - picks one half.
	target string
	source
}

// source is one of a device's numbered controls.
type source struct {
	kind  byte // 'a' for an axis, 'b' for a button, 'h' for a hat
	index int
	// half is "+" or "-" for that half of an axis.
	half     string
	inverted bool
	// way is a hat's bit.
	way uint8
}

var buttonTargets = map[string]kit.Buttons{
	"a": kit.A, "b": kit.B, "x": kit.X, "y": kit.Y, "back": kit.Back, "start": kit.Start,
	"leftshoulder": kit.LeftShoulder, "lefttrigger": kit.LeftShoulder,
	"rightshoulder": kit.RightShoulder, "righttrigger": kit.RightShoulder,
	"dpup": kit.Up, "dpdown": kit.Down, "dpleft": kit.Left, "dpright": kit.Right,
}

var axisTargets = map[string]int{"leftx": 0, "lefty": 1, "rightx": 2, "righty": 3}

var (
	guidForm   = regexp.MustCompile(`^[0-9a-f]{32}$`)
	sourceForm = regexp.MustCompile(`^(?:([+-]?)a(\d{1,3})(~?)|b(\d{1,3})|h(\d)\.([1248]))$`)
)

// errNotOurs marks a sound line for one of SDL's own drivers, whose devices have no GUID here.
var errNotOurs = errors.New("the line is for a driver of SDL's")

// Parse reads one line. Like SDL it passes over the fields that it has no use for.
func Parse(line string) (Mapping, error) {
	fields := strings.Split(line, ",")
	m := Mapping{GUID: strings.ToLower(strings.TrimSpace(fields[0]))}
	switch {
	case m.GUID == "xinput", m.GUID == "hidapi", m.GUID == "default":
		return m, errNotOurs
	case !guidForm.MatchString(m.GUID):
		return m, fmt.Errorf("%q is not a GUID of 32 hex digits", plaintext.Clip(fields[0], 40))
	case len(fields) < 3:
		return m, errors.New("a name and the controls must follow the GUID")
	}
	m.Name = strings.TrimSpace(fields[1])
	for _, field := range fields[2:] {
		if err := m.add(strings.TrimSpace(field)); err != nil {
			return m, err
		}
	}
	return m, nil
}

func (m *Mapping) add(field string) error {
	target, value, paired := strings.Cut(field, ":")
	target, value = strings.TrimSpace(target), strings.TrimSpace(value)
	_, isAxis := axisTargets[strings.TrimLeft(target, "+-")]
	switch {
	case field != "" && !paired:
		return fmt.Errorf("%q needs a colon, as in a:b0", plaintext.Clip(field, 40))
	case target == "platform":
		m.Platform = value
	case value != "" && (isAxis || buttonTargets[target] != 0):
		from, ok := parseSource(value)
		if !ok {
			return fmt.Errorf("%q names no button (b0), axis (a0) or hat (h0.1)", plaintext.Clip(field, 40))
		}
		m.bindings = append(m.bindings, binding{target, from})
	}
	return nil
}

func parseSource(text string) (source, bool) {
	parts := sourceForm.FindStringSubmatch(text)
	if parts == nil {
		return source{}, false
	}
	// The form admits only digits there.
	index, _ := strconv.Atoi(cmp.Or(parts[2], parts[4], parts[5]))
	way, _ := strconv.ParseUint(parts[6], 10, 8)
	return source{kind: text[len(parts[1])], index: index, half: parts[1], inverted: parts[3] != "", way: uint8(way)}, true
}

// String is the line that Parse reads.
func (m Mapping) String() string {
	fields := []string{m.GUID, strings.ReplaceAll(plaintext.Clip(m.Name, 100), ",", " ")}
	for _, b := range m.bindings {
		fields = append(fields, b.target+":"+b.String())
	}
	if m.Platform != "" {
		fields = append(fields, "platform:"+m.Platform)
	}
	return strings.Join(fields, ",") + ","
}

func (s source) String() string {
	switch {
	case s.kind == 'h':
		return fmt.Sprintf("h%d.%d", s.index, s.way)
	case s.inverted:
		return fmt.Sprintf("%sa%d~", s.half, s.index)
	}
	return fmt.Sprintf("%s%c%d", s.half, s.kind, s.index)
}

// Ignores reports whether the line says that the device is no gamepad.
func (m Mapping) Ignores() bool { return len(m.bindings) == 0 }

// Apply returns the pad with the buttons and sticks that its raw controls stand for.
func (m Mapping) Apply(pad kit.Pad) kit.Pad {
	var axes [4]float64
	pad.Mapped, pad.Buttons = !m.Ignores(), 0
	for _, b := range m.bindings {
		level, present := b.level(pad.Raw)
		axis, isAxis := axisTargets[strings.TrimLeft(b.target, "+-")]
		switch {
		case !present:
		case !isAxis && level > 0.5:
			pad.Buttons |= buttonTargets[b.target]
		case !isAxis:
		case b.target[0] == '+':
			axes[axis] += level
		case b.target[0] == '-':
			axes[axis] -= level
		default:
			axes[axis] += 2*level - 1
		}
	}
	pad.Move = kit.Stick{X: clamp(axes[0], -1), Y: clamp(axes[1], -1)}
	pad.Aim = kit.Stick{X: clamp(axes[2], -1), Y: clamp(axes[3], -1)}
	return pad
}

// level is how far a control is along its travel, from 0 to 1.
func (s source) level(raw kit.Raw) (level float64, present bool) {
	switch s.kind {
	case 'b':
		return oneIf(at(raw.Buttons, s.index)), s.index < len(raw.Buttons)
	case 'h':
		return oneIf(at(raw.Hats, s.index)&s.way != 0), s.index < len(raw.Hats)
	}
	switch value := at(raw.Axes, s.index); s.half {
	case "+":
		level = value
	case "-":
		level = -value
	default:
		level = (value + 1) / 2
	}
	if s.inverted {
		level = 1 - level
	}
	return clamp(level, 0), s.index < len(raw.Axes)
}

func clamp(value, least float64) float64 { return min(max(value, least), 1) }

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
