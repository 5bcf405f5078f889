package settings

import (
	"slices"
	"strings"
)

// keyNames leaves out the arrows, Enter and Escape, which always keep their jobs.
var keyNames = strings.Fields(`A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9
	' , - . / ; = [ \ ] * + F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Space Tab BackSpace Insert Delete Home End Prior Next
	LeftShift RightShift LeftControl RightControl LeftAlt RightAlt CapsLock ` + "`")

// keyName returns the proper spelling of a key's name.
func keyName(typed string) (string, bool) {
	i := slices.IndexFunc(keyNames, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(typed)) })
	if i < 0 {
		return "", false
	}
	return keyNames[i], true
}

// Bindable reports whether an action can have that key.
func Bindable(key string) bool { return slices.Contains(keyNames, key) }
