package dossier

// The kinds of an observation.
const (
	ServerError  = "server-error"
	OthersData   = "others-data"
	MissingGuard = "missing-guard"
)

// Observation is behaviour of the running app that is often a mistake.
type Observation struct {
	Kind  string `json:"kind"`
	Route string `json:"route"`
	// Example names a test that shows it.
	Example string `json:"example"`
}

// Observe replaces the observations in the dossier of the repo at dir. Each opens a case.
func Observe(dir string, observations []Observation) (*State, error) {
	return amend(dir, func(state *State) error {
		state.Evidence.Observations = observations
		return nil
	})
}

func casesOfObservations(observations []Observation) (cases []Case) {
	for _, o := range observations {
		claim := map[string]string{
			ServerError:  " answers bad input with a server error",
			OthersData:   " lets one account reach another's data",
			MissingGuard: " needs no credentials, though the routes beside it do",
		}[o.Kind]
		cases = append(cases, Case{
			ID: "seen-" + digest(o.Kind, o.Route), Title: o.Route + claim, Routes: []string{o.Route}, Observed: o.Kind,
			Evidence: []Item{{Source: SourceRun, Text: o.Route + claim + ".", Code: o.Example}},
		})
	}
	return cases
}
