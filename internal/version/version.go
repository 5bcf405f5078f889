// Package version names this build of the app.
package version

import "runtime"

// App is the version that people see. The protocol and the rules decide who can play together.
const App = "1.1.0"

// Platform is the system and CPU that this build is for.
const Platform = runtime.GOOS + "/" + runtime.GOARCH
