//go:build !js

package app

// keepAwake stops the screen from blanking, which a gamepad alone does not.
func (u *ui) keepAwake(awake bool) { u.app.Driver().SetDisableScreenBlanking(awake) }
