package app

import (
	"context"
	"sync"

	"darkcosmos/app/internal/kit"
)

// screen is one thing that the window can show.
type screen interface {
	// page describes it as it is now. It changes nothing and prints nothing: the page's controls do that.
	page() kit.Page
}

// base is the screen that the state calls for.
type base uint8

const (
	atHome base = iota
	connecting
	inLobby
	loading
	flying
	atResults
	leaving
)

// navigator holds the base screen, and those that the player has opened on top of it.
type navigator struct {
	input  *input
	tasks  *tasks
	base   base
	opened []opened
}

type opened struct {
	screen
	cancel context.CancelFunc
}

// show changes the base screen, which closes all that lay on the last one.
func (n *navigator) show(b base) {
	if n.base != b {
		n.base = b
		n.closeAll()
	}
}

// open puts a screen on top. The context ends when it closes.
func (n *navigator) open(s screen) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	n.opened = append(n.opened, opened{s, cancel})
	return ctx
}

// opener returns what a control that opens a screen does.
func (n *navigator) opener(s screen) func() { return func() { n.open(s) } }

// link is a button that opens a screen.
func (n *navigator) link(label string, s screen) kit.Control { return kit.Button(label, n.opener(s)) }

// top is the last screen that was opened, or nil.
func (n *navigator) top() screen {
	if len(n.opened) == 0 {
		return nil
	}
	return n.opened[len(n.opened)-1].screen
}

// back closes the screen on top.
func (n *navigator) back() {
	if last := len(n.opened) - 1; last >= 0 {
		n.opened[last].cancel()
		n.opened = n.opened[:last]
	}
}

// backThen returns what closes the screen on top, and goes on with then, unless that is nil.
func (n *navigator) backThen(then func()) func() {
	return func() {
		n.back()
		if then != nil {
			then()
		}
	}
}

func (n *navigator) closeAll() {
	for len(n.opened) > 0 {
		n.back()
	}
}

// sheet is a page with a heading and a way back.
func (n *navigator) sheet(id, title string, width float32, parts ...kit.Element) kit.Page {
	heading := kit.Row(kit.Title(title).Clipped(2), kit.Fixed(90, kit.Lines(kit.Button("Back", n.back))))
	body := kit.Column(append([]kit.Element{heading, kit.Space(0)}, parts...)...)
	return kit.Page{ID: id, Width: width, Anchor: kit.Top, Body: body}
}

// tasks is the work on other goroutines, which must end before the program does.
type tasks struct {
	sync.WaitGroup
	mu     sync.Mutex
	posted []func()
}

// post runs a call at the next frame. It is safe on any goroutine, also once the window has closed.
func (t *tasks) post(call func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.posted = append(t.posted, call)
}

func (t *tasks) runPosted() {
	t.mu.Lock()
	posted := t.posted
	t.posted = nil
	t.mu.Unlock()
	for _, call := range posted {
		call()
	}
}
