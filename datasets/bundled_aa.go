//go:build !noaa

package datasets

import "embed"

//go:embed aa/*.csv
var aaTables embed.FS
