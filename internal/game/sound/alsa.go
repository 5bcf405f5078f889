//go:build linux && !android && cgo

package sound

/*
#cgo pkg-config: alsa
#include <alsa/asoundlib.h>

static void ignore(const char *file, int line, const char *function, int err, const char *format, ...) {}

static void hush(void) { snd_lib_error_set_handler(ignore); }
*/
import "C"

// ALSA prints a dozen lines on a machine without a sound card, where the game simply plays without sound.
func init() { C.hush() }
