package kit

import (
	"slices"
	"time"

	"darkcosmos/internal/game/render"
)

// Platform is all that screens need from the window that shows them. It feeds its input to a Stage.
type Platform interface {
	// Run calls the stage's hooks, all on one goroutine, until Quit or a signal.
	Run()
	Quit()
	// Draw shows a page with the visit's focus and scrolling, and says where its controls lie.
	Draw(Page, *Visit) Placement
	// Repaint asks for a new picture behind the pages. The platform also calls describe when its size changes.
	Repaint(describe func(render.Surface) *render.List)
	// SetTV fills the screen, with large type and safe margins.
	SetTV(on bool)
	// KeepAwake stops the screen from blanking, which a gamepad alone does not.
	KeepAwake(on bool)
	Copy(text string)
	// ReadPads lists the connected pads by rising slot, in a slice that the caller may keep and change.
	// While another window has the focus they are still listed, with nothing pressed.
	ReadPads() []Pad
	// KeyLabel is what is printed on a key.
	KeyLabel(Key) string
	// ByTouch reports whether this is a phone or tablet, or in a browser whether fingers are in use.
	ByTouch() bool
}

// Vibrator is a Platform that may be able to shake what the player holds.
type Vibrator interface {
	CanVibrate() bool
	Vibrate(time.Duration)
}

// Hooks are the program's side of a Stage. All must be set.
type Hooks struct {
	// Frame comes before each paint.
	Frame func(now time.Time)
	// Describe builds the page to show. It may be called at any time, so it changes nothing.
	Describe func() Page
	// Turned hears of each page that takes another's place, and Pressed of each control that is pressed.
	Turned  func(id string)
	Pressed func()
	// Keyed hears each key go down, before any page or field does, and go up.
	Keyed func(key Key, down bool)
	// Blurred hears that another window has the focus, and Closing that the player wants this one closed.
	Blurred, Closing func()
}

// Stage is where a program and its platform meet: the page, its focus, and what the player holds.
type Stage struct {
	Platform Platform
	Hooks
	Held    map[Key]bool
	Pointer Pointer
	// Thumb is the stick of a page's Thumbs.
	Thumb Stick
	// Using is the device that was used last.
	Using Device

	page   Page
	placed Placement
	// trail holds the pages that led to this one, which is last.
	trail []*Visit
	// turned is when this page came up.
	turned time.Time
	click  click
}

// NewStage returns a platform's stage.
func NewStage(p Platform) *Stage {
	return &Stage{Platform: p, Held: map[Key]bool{}, trail: []*Visit{{}}}
}

// Page is the page that is shown.
func (s *Stage) Page() Page { return s.page }

// Placed is where that page's controls lie, and which has the focus.
func (s *Stage) Placed() Placement { return s.placed }

// Visit is what the player has done on that page.
func (s *Stage) Visit() *Visit { return s.trail[len(s.trail)-1] }

// Update shows the page as it is now. Call it on every frame.
func (s *Stage) Update() {
	s.page = s.Describe()
	if id := s.page.ID; id != s.Visit().page {
		if i := slices.IndexFunc(s.trail, func(v *Visit) bool { return v.page == id }); i >= 0 {
			s.trail = s.trail[:i+1]
		} else {
			s.trail = append(s.trail, &Visit{page: id})
		}
		s.turned = time.Now()
		s.Turned(id)
	}
	s.placed = s.Platform.Draw(s.page, s.Visit())
}

// Hold notes that a key has gone down, or up.
func (s *Stage) Hold(key Key, down bool) {
	if down {
		s.Held[key] = true
	} else {
		delete(s.Held, key)
	}
	s.Keyed(key, down)
}

// Press acts on one press of a key, or of the gamepad's button that stands for it. It reports whether the page
// had a use for it.
func (s *Stage) Press(key Key) bool {
	defer s.Update()
	targets, at := s.placed.Targets, s.placed.index(s.placed.Focus)
	way, arrow := directions[key]
	switch {
	case s.page.Key != nil && s.page.Key(key):
	case key == KeyEscape && s.page.Back != nil:
		s.page.Back()
	case at < 0:
		return false
	case key == KeyEnter:
		s.Activate(targets[at].Control)
	case key == KeyTab:
		step := 1
		if s.Held[KeyLeftShift] || s.Held[KeyRightShift] {
			step = len(targets) - 1
		}
		s.Visit().SetFocus(targets[(at+step)%len(targets)].ID)
	case way.x != 0 && targets[at].Adjust != nil:
		targets[at].Adjust(int(way.x))
	case arrow:
		s.placed.move(s.Visit(), targets[at].Rect, way)
	default:
		return false
	}
	return true
}

// Activate gives a control the focus, and presses it.
func (s *Stage) Activate(c Control) {
	s.Visit().SetFocus(c.ID)
	if c.Press != nil {
		s.Pressed()
		c.Press()
	}
}
