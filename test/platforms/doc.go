// Package platforms runs the packages for other systems on this one. Its tests need the tag "platforms" and a filled
// dist/, which "make platforms" sees to.
package platforms
