package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLocalPilotsAreAdmittedTogetherOrNotAtAll(t *testing.T) {
	t.Parallel()
	screen, address := host(t, "--local-pilots", "0", "--pilots", "4", "--ticks", "120")
	pair := run(t, "join", address, "--name", "Ada", "--local-pilots", "2")
	assert.Equal(t, "[0 1]", pair.Await("joined", "pilot=0").Text("seats"))

	three := run(t, "join", address, "--local-pilots", "3")
	assert.Regexp(t, `3 pilots.* 2 `, three.Await("rejected", "reason=full").Text("message"))
	assert.Equal(t, 3, three.Wait())

	other := run(t, "join", address, "--name", "Bo", "--local-pilots", "2")
	assert.Equal(t, "[2 3]", other.Await("joined", "pilot=2").Text("seats"))
	other.Await("started", "pilots=4")
	checksum := screen.Await("ended", "tick=120").Text("checksum")
	pair.Await("ended", "checksum="+checksum)
	other.Await("ended", "checksum="+checksum)
}

func TestLocalPilotsOutOfRangeAreNamed(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{
		{"host", "--local-pilots", "5"}, {"host", "--local-pilots", "-1"}, {"join", "127.0.0.1:9", "--local-pilots", "0"},
		{"join", "127.0.0.1:9", "--local-pilots", "2", "--spectate"},
	} {
		p := run(t, args...)
		assert.Contains(t, p.Await("error").Text("message"), "--local-pilots")
		assert.Equal(t, 2, p.Wait())
	}
}
