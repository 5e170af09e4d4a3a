package capture

import "github.com/clonegate/clonegate/internal/settings"

// Options say how a page is loaded and driven, with a field for each flag of `clonegate capture`. The zero value gives the defaults.
type Options = settings.Driving

// Crawling says how far Site goes. The zero value gives the defaults.
type Crawling = settings.Crawling
