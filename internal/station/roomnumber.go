package station

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"darkcosmos/discovery"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

// numbered is an address or a link that ends in a room's number, perhaps before other words.
// A digit too few or too many still counts, so that the player is told, and does not land in another room.
var numbered = regexp.MustCompile(`^(.*[^/\s])\s*/\s*(\d{3,5})/?((?:[\s.,;!?)>"'].*)?)$`)

// longestPrefix is the most that follows the slash in an address as a system's settings show it.
const longestPrefix = 128

// RoomNumber tells apart the rooms of one server in an address. It comes from the ID, so a host list
// has it, and it is the same after a restart.
func RoomNumber(id uint64) int { return 1000 + int(id%9000) }

// RoomAddress leads to one of a server's rooms, typed in the app or in a browser.
func RoomAddress(server string, id uint64) string { return fmt.Sprint(server, "/", RoomNumber(id)) }

// RoomLink narrows a host's own link to one of its rooms.
func RoomLink(link string, id uint64) string {
	return strings.Replace(link, "/#", fmt.Sprint("/", RoomNumber(id), "#"), 1)
}

// FreeRoomID returns a random ID whose number is not taken, if it can find one.
func FreeRoomID(taken func(number int) bool) (id uint64) {
	for range 100 {
		id = NewRoomID()
		if !taken(RoomNumber(id)) {
			break
		}
	}
	return id
}

// cutRoomNumber takes the number out of what was typed. It is 0 if there is none.
func cutRoomNumber(typed string) (rest string, number int) {
	page, fragment, pinned := strings.Cut(strings.TrimSpace(typed), "#")
	parts := numbered.FindStringSubmatch(page)
	if parts == nil {
		return typed, 0
	}
	number, _ = strconv.Atoi(parts[2]) // it is a few digits
	if number <= longestPrefix {
		return typed, 0
	}
	if pinned {
		return parts[1] + "/#" + fragment, number
	}
	return parts[1] + parts[3], number
}

// pickRoom says which of a host's rooms is meant. With 0 the host chooses.
func (j *JoinOptions) pickRoom(rooms []discovery.Host) (uint64, error) {
	withNumber := func(number int) int {
		return slices.IndexFunc(rooms, func(h discovery.Host) bool { return RoomNumber(h.ID) == number })
	}
	switch i := withNumber(j.RoomNumber); {
	case j.Open != "":
		return FreeRoomID(func(number int) bool { return withNumber(number) >= 0 }), nil
	case j.RoomName != "":
		return roomNamed(rooms, j.RoomName)
	case i >= 0:
		return cmp.Or(j.Room, rooms[i].ID), nil
	// Some type a slash before the port.
	case j.RoomNumber == 0, strings.HasSuffix(j.Address.String(), fmt.Sprint(":", j.RoomNumber)):
		return j.Room, nil
	}
	message := fmt.Sprintf("Room %d is not open at %s. Check its number, or leave that out to join the open room.", j.RoomNumber, j.Address)
	return 0, &netplay.Rejection{Reason: lobby.NoRoom, Message: message}
}
