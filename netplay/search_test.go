package netplay

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSuccessorAddressAsOthersSeeIt(t *testing.T) {
	assert.Equal(t, "10.0.0.3:5000", seenFrom("10.0.0.1:7777", "10.0.0.3:5000"))
	assert.Equal(t, "10.0.0.1:5000", seenFrom("10.0.0.1:7777", "127.0.0.1:5000"))
	assert.Equal(t, "[fe80::3%en0]:5000", seenFrom("[fe80::1%en0]:7777", "[fe80::3%eth0]:5000"))
}
