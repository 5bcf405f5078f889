//go:build unix

package browser

import (
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// leave runs a script that unloads the page. If asked is true, it must be asked about, and is agreed to.
func (p *page) leave(script string, asked bool) {
	p.t.Helper()
	p.eval("void setTimeout(() => { %s })", script)
	if asked {
		p.Await("dialog")
		p.call(nil, "Page.handleJavaScriptDialog", object{"accept": true})
	}
}

func TestABrowsersRunOutlivesItsPage(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	relay, p := newRelay(t), newPage(t, laptop)
	enter := func(screens ...string) {
		for _, screen := range screens {
			p.Await("screen", "name="+screen)
			p.press("Enter")
		}
	}
	p.open(relay)
	enter("home", "name", "lobby", "controls")
	seed := p.Await("started").Text("seed")
	p.Await("checkpoint")

	// Alone, a reload asks nothing, and Continue has the run as it was at that moment.
	p.leave("location.reload()", false)
	enter("home", "lobby")
	assert.NotEqual(t, "0", p.Await("started", "seed="+seed).Text("tick"))
	require.Eventually(t, func() bool { return len(p.Events("room")) == 2 }, lantest.Patience, 20*time.Millisecond)
	code := p.Events("room")[1].Text("code")

	// With a guest it asks first, and the run goes on under its code.
	join := func(onHostLoss string) *lantest.Process {
		friend := lantest.Start(t, exec.Command(lantest.CLI(t), "join", "--json", "--interface", "lo", "--discovery", "none",
			"--data-dir", t.TempDir(), "--code", code, "--relay", relay, "--on-host-loss", onHostLoss))
		friend.Await("checkpoint")
		return friend
	}
	friend := join("retry")
	p.leave("location.reload()", true)
	p.Await("room", "code="+code)
	friend.Await("reconnected|host_changed")
	friend.Await("checkpoint")

	// A page that is left for good is succeeded.
	heir := join("take-over")
	p.press("Enter") // a page asks only once it has been used
	p.leave(`location = "about:blank"`, true)
	heir.Await("room", "code="+code)
	friend.Await("host_changed")
	assert.Len(t, p.Events("dialog"), 2)
}
