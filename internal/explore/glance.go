package explore

// Glance is a cheap look at a page.
type Glance struct {
	URL string
	// Parts has a hash of what each part of the page shows, and Looks the tags, classes and states that show.
	Parts map[string]string
	Looks []string
	// Words are some that the page shows.
	Words []string
	// Queries are the media queries that it has, and Asked those of them that its scripts have asked.
	Queries, Asked []string
	// Stored is a hash of its storage.
	Stored string
	Timers Timers
}

// Modal is among a page's looks while a dialog, a popover or a layer over all of it is open.
const Modal = ":modal"

// Outside is the text of a click on the page that goes to the window's corner, where a dialog has its backdrop.
const Outside = "outside"

// Timers says what a page is waiting for.
type Timers struct {
	// NextMs is how long it is until a slow timer is due, or 0. Ticking is true if any timer is set, and Drawing if it runs at the rate of frames.
	NextMs           int64
	Ticking, Drawing bool
}

// Add takes in the look at a document. The top one has no frame.
func (g *Glance) Add(other Glance, frame string) {
	if frame == "" {
		g.URL, g.Stored, g.Timers = other.URL, other.Stored, other.Timers
	}
	for part, hash := range other.Parts {
		g.Parts[part+frame] = hash
	}
	g.Looks, g.Words = append(g.Looks, other.Looks...), append(g.Words, other.Words...)
	g.Queries, g.Asked = append(g.Queries, other.Queries...), append(g.Asked, other.Asked...)
}
