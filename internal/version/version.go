// Package version names this build of the app.
package version

import "runtime"

// App is the version that people see. Devices with different ones can play together.
const App = "1.0.0"

// Platform is the system and CPU that this build is for.
const Platform = runtime.GOOS + "/" + runtime.GOARCH
