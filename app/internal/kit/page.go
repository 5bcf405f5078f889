package kit

// Page is one screen as it is now.
type Page struct {
	// ID tells screens apart. Going back to one finds its focus and scrolling as they were.
	ID   string
	Body Element
	// Width bounds the body's, unless it is 0. A body that is too high scrolls.
	Width  float32
	Anchor Anchor
	// Dim darkens what is behind the page.
	Dim bool
	// Notices float over the top of the page.
	Notices Element
	// Focus is the ID that has the focus until the player moves it. The default is the first control.
	Focus string
	// Back is what Escape does.
	Back func()
	// Key, if set, sees each press first, and returns true to keep it.
	Key func(Key) bool
	// Playing gives arrows and Enter to the game. Controls then take only clicks.
	Playing bool
	// Thumbs, if set, puts a stick under a finger that lands on no control, and these buttons on the screen.
	// Only a platform in a browser has them.
	Thumbs *Thumbs
}

// Thumbs is the buttons for flying by touch.
type Thumbs struct {
	// Actions go in the lower right corner, the first nearest the thumb.
	Actions []Action
	Menu    Control
}

// Action is a button that acts as soon as a finger lands on it.
type Action struct {
	Label string
	Icon  Picture
	// Charge rises from 0 to 1, at which it is ready.
	Charge float32
	Press  func()
}

// FocusedOn sets Focus.
func (p Page) FocusedOn(id string) Page { p.Focus = id; return p }

// Anchor is where a body sits, as the share of the spare height that is above it.
type Anchor float32

// The anchors. The zero value is the middle.
const (
	Top    Anchor = -0.5
	Bottom Anchor = 0.5
)

// TVMargin is the share of each side that a TV may cut off.
const TVMargin = 0.05
