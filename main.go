// Command darkcosmos is Dark Cosmos: up to four people on one network, in one co-op space run.
package main

import (
	"os"

	"darkcosmos/app"
)

func main() {
	os.Exit(app.Run(os.Args[1:]))
}
