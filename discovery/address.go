package discovery

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxTyped bounds what ParseAddress looks at, in bytes.
const maxTyped = 1024

// Address is a host's name or IP address, with a port.
type Address struct {
	host string
	port uint16
}

// String is the cleaned form, such as "192.168.50.10:7777". It parses to the same Address.
func (a Address) String() string { return net.JoinHostPort(a.host, strconv.Itoa(int(a.port))) }

const octet = `[0-9][0-9oOlI]*|[oOlI]+[0-9][0-9oOlI]*|[oOlI]`

var (
	scheme  = regexp.MustCompile(`(?i)^(?:[a-z][a-z0-9+-]*\s*:\s*[/\\]{2,}|(?:darkcosmos|https?)(?::/|//)|[/\\]{2})\s*`)
	user    = regexp.MustCompile(`^[^/@\s]*@`)
	wordGap = regexp.MustCompile(`[\s()]+`)
	// glued is an IPv4 address with no space between it and a caption or another address.
	glued = regexp.MustCompile(`(?i)(,|\b(?:ip|ipv4|addr|address|host|darkcosmos):)(\d+\.\d+\.\d+\.\d+)`)
	// portWord is a port set off by anything but a colon. It is rewritten with a semicolon, which IPv6 lacks.
	portWord    = regexp.MustCompile(`(?i)(?:[\s,;(]+(?:on\s+)?(?:udp\s+)?port[\s:=]*|\s*;\s*|\b#)(\d+)\b`)
	looseMark   = regexp.MustCompile(`\s*([.,:%])\s*`)
	numbersOnly = regexp.MustCompile(`^[0-9][0-9.,\s-]*$`)
	// lookalikes is an IPv4 address in which a letter stands for a digit.
	lookalikes = regexp.MustCompile(`^(?:(?:` + octet + `)[.,]){3}(?:` + octet + `)$`)
	hostLabel  = regexp.MustCompile(`^[\pL\pN_](?:[\pL\pM\pN_-]*[\pL\pM\pN_])?$`)
	// embedded marks a word of a sentence as an address.
	embedded = regexp.MustCompile(`(?i)\d+\.\d+\.\d+\.\d+|://|\.local\b|[0-9a-f]::|(?:[0-9a-f]{1,4}:){7}`)
)

// ParseAddress reads an address as people type or paste it. Whatever can mean only one address
// is accepted; the error for the rest is a sentence that names the fault.
func ParseAddress(typed string) (Address, error) {
	if len(typed) > maxTyped {
		return Address{}, fmt.Errorf("That is too long for an address: the limit is %d bytes.", maxTyped)
	}
	text := strings.TrimSpace(strings.Map(plainRune, norm.NFKC.String(retype(typed))))
	// A message or a line of a tool's output may hold one address among other words.
	var found []Address
	text = glued.ReplaceAllString(portWord.ReplaceAllString(text, ";$1"), "$1 $2")
	words := slices.DeleteFunc(wordGap.Split(text, -1), func(w string) bool { return !embedded.MatchString(w) })
	for _, word := range words {
		if a, err := parseOne(word); err == nil && !slices.Contains(found, a) {
			found = append(found, a)
		}
	}
	if len(found) > 1 {
		return Address{}, fmt.Errorf("That is more than one address (%s and %s). Type just one.", found[0], found[1])
	}
	a, err := parseOne(text)
	if err == nil || len(words) == 0 || len(found) == 0 && len(words) > 1 {
		return a, err
	}
	for _, word := range words {
		if _, bad := parseOne(word); bad != nil {
			return Address{}, bad
		}
		if strayNumber(text, word) {
			return Address{}, err
		}
	}
	return found[0], nil
}

// strayNumber reports whether word is followed by what may be its port, which must not be dropped in silence.
func strayNumber(text, word string) bool {
	_, after, _ := strings.Cut(text, word)
	next, _, _ := strings.Cut(strings.TrimLeft(after, " .,"), " ")
	return next != "" && next != word && (strings.HasSuffix(word, ":") || next[0] == ':' || unicode.IsDigit(rune(next[0])))
}

// plainRune undoes what keyboards and chat programs do to an address, beyond what NFKC does.
func plainRune(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
		return -1
	case strings.ContainsRune("。·・٫", r):
		return '.'
	case strings.ContainsRune("、،", r):
		return ','
	case unicode.Is(unicode.Pd, r):
		return '-'
	case r > unicode.MaxASCII && unicode.IsDigit(r):
		// Every script's digits are a run of ten that starts at zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}

func isWrapping(r rune) bool {
	return strings.ContainsRune(" \"'`<>(){}*!?.,;「」„", r) || unicode.In(r, unicode.Pi, unicode.Pf)
}

func parseOne(text string) (Address, error) {
	text = strings.TrimFunc(text, isWrapping)
	link := scheme.MatchString(text)
	text = user.ReplaceAllString(scheme.ReplaceAllString(text, ""), "")
	if end := strings.IndexAny(text, `/\?#`); end >= 0 {
		text = text[:end]
	}
	if link {
		text = strings.Replace(text, "%25", "%", 1)
	}
	text = looseMark.ReplaceAllString(strings.TrimFunc(text, isWrapping), "$1")
	if text == "" {
		return Address{}, errors.New("It looks as if nothing was typed. Type the address that the host's screen shows, such as 192.168.1.20.")
	}
	host, port := splitPort(text)
	a := Address{port: DefaultPort}
	var err error
	if a.host, err = parseHost(strings.TrimRight(host, ".,")); err != nil {
		return Address{}, err
	}
	if port != "" {
		if a.port, err = parsePort(port); err != nil {
			return Address{}, err
		}
	}
	return a, nil
}

func splitPort(text string) (host, port string) {
	if host, port, ok := strings.Cut(text, ";"); ok {
		return strings.Trim(host, "[]"), port
	}
	if inner, ok := strings.CutPrefix(text, "["); ok {
		host, port, _ = strings.Cut(inner, "]")
		if port == "" && strings.Count(host, ":") == 1 {
			return splitPort(host)
		}
		return strings.TrimSpace(host), strings.TrimLeft(port, ": ")
	}
	if host, port, ok := strings.Cut(text, ":"); ok {
		// A doubled colon after an IPv4 address or a name is a slip. Any other second colon means IPv6.
		if rest := strings.TrimLeft(port, ":"); !strings.Contains(port, ":") || strings.Contains(host, ".") && !strings.Contains(rest, ":") {
			return host, rest
		}
	}
	if i := strings.LastIndex(text, ":"); strings.Count(text, ":") == 8 && !strings.Contains(text, "::") {
		return text[:i], text[i+1:] // an IPv6 address has only eight groups
	}
	// With no colon, a number is a port after a space, or as a fifth that is too large for an address.
	if i := strings.LastIndexAny(text, " .,"); i >= 0 {
		host, port = text[:i], text[i+1:]
		n, err := strconv.Atoi(port)
		four := numbersOnly.MatchString(host) && len(numbers(host)) == 4
		if err == nil && n > 255 && (four || text[i] == ' ' && !numbersOnly.MatchString(host)) {
			return host, port
		}
	}
	return text, ""
}

func parsePort(text string) (uint16, error) {
	n, err := strconv.ParseUint(text, 10, 16)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, fmt.Errorf("After the colon, the port is not a number: %q. Most hosts use %d, which can be left out.", text, DefaultPort)
	}
	if err != nil || n == 0 {
		return 0, fmt.Errorf("%s is outside the port range, 1 to 65535.", text)
	}
	return uint16(n), nil
}

func hasLookalikes(text string) bool {
	return lookalikes.MatchString(text) && strings.ContainsAny(text, "0123456789")
}

func parseHost(text string) (string, error) {
	if hasLookalikes(text) {
		text = strings.NewReplacer("o", "0", "O", "0", "l", "1", "I", "1").Replace(text)
	}
	var ip netip.Addr
	var err error
	switch {
	case text == "":
		return "", errors.New("That is only a port. Type the host's address before it, such as 192.168.1.20:7777.")
	case numbersOnly.MatchString(text):
		ip, err = parseIPv4(text)
	case strings.Contains(text, ":"):
		if ip, err = netip.ParseAddr(text); err != nil || strings.ContainsFunc(ip.Zone(), oddInZone) {
			err = fmt.Errorf("%q is not an IPv6 address. With a port, one looks like [fd00::10]:7777.", text)
		}
	default:
		name, err := parseName(text)
		if keyed := retype(name); keyed != name {
			return parseHost(strings.ReplaceAll(keyed, ":", "."))
		}
		return name, err
	}
	if ip = ip.Unmap(); err == nil && !oneMachine(ip) {
		err = fmt.Errorf("%s is not the address of one machine. Type the address that the host's screen shows.", ip)
	}
	if !ip.IsLinkLocalUnicast() {
		ip = ip.WithZone("")
	}
	return ip.String(), err
}

func oddInZone(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_. ", r)
}

func oneMachine(ip netip.Addr) bool {
	if ip.Is4() && (ip.As4()[0] == 0 || ip.As4()[0] >= 224) {
		return false
	}
	return ip.IsValid() && !ip.WithZone("").IsUnspecified() && !ip.IsMulticast()
}

func numbers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// parseIPv4 reads leading zeros as decimal: routers and consoles show them, and nobody means octal.
func parseIPv4(text string) (netip.Addr, error) {
	parts := numbers(text)
	if len(parts) != 4 {
		return netip.Addr{}, fmt.Errorf("%q is not a whole address: four numbers are needed, and it has %d.", text, len(parts))
	}
	var ip [4]byte
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 10, 8)
		if err != nil {
			return netip.Addr{}, fmt.Errorf("%q is not an address: %s is above 255.", text, part)
		}
		ip[i] = byte(n)
	}
	return netip.AddrFrom4(ip), nil
}

func parseName(text string) (string, error) {
	name := norm.NFKC.String(strings.ToLower(strings.ReplaceAll(text, ",", ".")))
	labels := strings.Split(name, ".")
	switch {
	case strings.Contains(name, " "):
		return "", fmt.Errorf("%q is not an address: it has a space in it. Type the address that the host's screen shows, or pick the host from the list.", text)
	case len(name) > 253 || slices.ContainsFunc(labels, func(l string) bool { return len(l) > 63 }):
		return "", errors.New("That is too long for a host name: the limit is 253 bytes, and 63 between dots.")
	case slices.Contains(labels, ""):
		return "", fmt.Errorf("%q has two dots in a row.", text)
	}
	digits := 0
	for _, l := range labels {
		if !hostLabel.MatchString(l) {
			return "", fmt.Errorf("%q is not an address: a host name has only letters, digits and dots, with hyphens in between.", text)
		}
		if numbersOnly.MatchString(l) {
			digits++
		}
	}
	if numbersOnly.MatchString(labels[len(labels)-1]) || len(labels) == 4 && digits == 3 || hasLookalikes(name) {
		return "", fmt.Errorf("%q is not an address: it mixes numbers and letters, and four numbers are needed.", text)
	}
	return name, nil
}
