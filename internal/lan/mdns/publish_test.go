package mdns

import (
	"net/netip"
	"testing"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAServiceAnswersOnlyWhatIsAskedOfItAndNotKnown(t *testing.T) {
	s := Service{Name: "Den._tag._udp.local.", Type: "_tag._udp.local.", Host: "box.local.", Port: 7777,
		Text: []string{"id=1"}, Addrs: []netip.Addr{netip.MustParseAddr("10.0.0.1")}}
	for _, c := range []struct {
		name  string
		kind  uint16
		known string
		want  bool
	}{
		{"_TAG._udp.local.", dns.TypePTR, "", true},
		{ServiceTypes, dns.TypePTR, "", true},
		{s.Name, dns.TypeANY, "", true},
		{s.Host, dns.TypeA, "", true},
		{s.Host, dns.TypeAAAA, "", false},
		{"_ipp._tcp.local.", dns.TypePTR, "", false},
		{s.Type, dns.TypePTR, s.Type + " 4000 PTR " + s.Name, false},
		{s.Type, dns.TypePTR, s.Type + " 10 PTR " + s.Name, true},
		{s.Type, dns.TypePTR, s.Type + " 4000 PTR Other." + s.Type, true},
	} {
		query := new(dns.Msg).SetQuestion(c.name, c.kind)
		if c.known != "" {
			known, err := dns.NewRR(c.known)
			require.NoError(t, err)
			query.Answer = []dns.RR{known}
		}
		assert.Equal(t, c.want, wants(query, s.response(1).Answer), "%+v", c)
	}
}
