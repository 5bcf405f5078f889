package netif

import (
	"errors"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/windows"
)

// IANA's interface types that x/sys does not name. Wintun and TAP adapters are the first.
const typeVirtual, typeGSM, typeCDMA = 53, 243, 244

func listRestricted() ([]adapter, error) { return nil, errors.ErrUnsupported }

// readTraits goes by index. What cannot be read is left out.
func readTraits(adapters []adapter) map[int]traits {
	all := map[int]traits{}
	for _, a := range adapters {
		row := windows.MibIfRow2{InterfaceIndex: uint32(a.Index)}
		if windows.GetIfEntry2Ex(windows.MibIfEntryNormalWithoutStatistics, &row) == nil {
			all[a.Index] = traits{tunnel: row.Type == typeVirtual, modem: row.Type == typeGSM || row.Type == typeCDMA}
		}
	}
	var table *windows.MibIpForwardTable2
	if windows.GetIpForwardTable2(windows.AF_INET, &table) != nil {
		return all
	}
	defer windows.FreeMibTable(unsafe.Pointer(table))
	for _, r := range table.Rows() {
		at, hop := int(r.InterfaceIndex), (*windows.RawSockaddrInet4)(unsafe.Pointer(&r.NextHop))
		all[at] = all[at].addRoute(int(r.DestinationPrefix.PrefixLength), !netip.AddrFrom4(hop.Addr).IsUnspecified())
	}
	return all
}
