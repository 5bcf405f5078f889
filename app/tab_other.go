//go:build !js

package app

// watch has nothing to do outside a browser.
func (*tab) watch() (reloadedRun uint64) { return 0 }
