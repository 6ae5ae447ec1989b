//go:build noaa

package datasets

import "embed"

// Empty, for packagers who lack the right to pass these tables on.
var aaTables embed.FS
