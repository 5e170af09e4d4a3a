package capture

import "github.com/clonegate/clonegate/archive"

// Options say how a page is loaded and driven. The zero value gives the defaults.
type Options struct {
	// AllowPrivateNetwork permits loopback, private and link-local addresses.
	AllowPrivateNetwork bool
	// OnlyHosts, if set, are the only hosts that are contacted, and BlockHosts are never contacted.
	OnlyHosts, BlockHosts []string
	// CAFile is a PEM file of authorities to trust beside the system's.
	CAFile string
	// VolatileQueryKeys are left out when requests are matched.
	VolatileQueryKeys []string
	// KeepCookies are stored with their values.
	KeepCookies []string
	// StorageState is a file of cookies and local storage, as Playwright saves them.
	StorageState string

	// Settings and Budgets take their defaults where a field is zero.
	Settings archive.Settings
	Budgets  archive.Budgets
	// Like is an archive whose settings, epoch and seed this capture takes, so that the two can be compared.
	Like string
	// RealClock lets time pass by itself.
	RealClock bool

	// Interact turns the driving of controls on or off. Unset, it is on, unless there is a StorageState.
	Interact *bool
	// Steps are done after the load and before the sweep. Each finds its element by On.Selector.
	Steps []archive.Action
	// AllowRequests name what an action may send, such as "POST /graphql" or "WS /live".
	AllowRequests []string
}
