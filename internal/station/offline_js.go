package station

import "syscall/js"

func isOffline(*Options, string) bool { return !js.Global().Get("navigator").Get("onLine").Truthy() }
