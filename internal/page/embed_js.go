package page

import "embed"

// built is empty in the browser app, which would otherwise hold its own last build.
var built embed.FS
