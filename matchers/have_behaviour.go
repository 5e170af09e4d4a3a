package matchers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/reports/archivereport"
)

// HaveBehaviour succeeds if an extract.Graph has a node of this mechanism on this target, which satisfies all of conditions.
// target is the node's whole selector, or "" for any; "#frame >>> #dot" also names what it is within. A condition is given the extract.Node:
//
//	Expect(graph).To(HaveBehaviour(extract.CSSKeyframes, "#spinner", HaveField("Timing.DurationMs", 3000.0)))
//
// If there is no such node and the graph is known to lack some, it returns an error, so that NotTo cannot pass.
func HaveBehaviour(mechanism extract.Mechanism, target string, conditions ...types.GomegaMatcher) types.GomegaMatcher {
	wanted := behaviour{mechanism, target, conditions}
	return &matcher[extract.Graph]{name: "HaveBehaviour", read: read[extract.Graph], match: wanted.match, explain: wanted.explain}
}

type behaviour struct {
	mechanism  extract.Mechanism
	target     string
	conditions []types.GomegaMatcher
}

func (b behaviour) isOnTarget(node extract.Node) bool {
	return b.target == "" || b.target == node.Target || b.target == node.Within+" >>> "+node.Target
}

// search returns the nodes that match, and what the conditions say of the first that only they rule out.
func (b behaviour) search(graph *extract.Graph) (found []extract.Node, complaint string, err error) {
	for _, node := range graph.Nodes {
		if node.Mechanism != b.mechanism || !b.isOnTarget(node) {
			continue
		}
		failed := slices.IndexFunc(b.conditions, func(condition types.GomegaMatcher) bool {
			holds, failure := condition.Match(node)
			err = cmp.Or(err, failure)
			return !holds
		})
		switch {
		case err != nil:
			return nil, "", err
		case failed < 0:
			found = append(found, node)
		case complaint == "":
			complaint = b.conditions[failed].FailureMessage(node)
		}
	}
	return found, complaint, nil
}

func (b behaviour) match(graph *extract.Graph) (bool, error) {
	if err := (extract.Filter{Mechanisms: []extract.Mechanism{b.mechanism}}).Validate(); err != nil {
		return false, fmt.Errorf("HaveBehaviour: %w", err)
	}
	found, complaint, err := b.search(graph)
	if err == nil && found == nil && complaint == "" && graph.Partial {
		return false, unjudged{fmt.Sprintf("HaveBehaviour found no %s, but the graph is partial: see its Warnings, Aborted and Unrepresented.", b)}
	}
	return found != nil, err
}

func (b behaviour) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s behaviour on %s", b.mechanism, b.target), " on ")
}

func (b behaviour) explain(graph *extract.Graph, matched bool) string {
	found, complaint, _ := b.search(graph)
	switch {
	case matched:
		return fmt.Sprintf("Expected no %s, but there is:\n%s", b, archivereport.BehaviourTable(graph.URL, found))
	case complaint != "":
		return fmt.Sprintf("There is a %s, but it differs.\n%s", b, complaint)
	}
	near := slices.DeleteFunc(slices.Clone(graph.Nodes), func(node extract.Node) bool {
		return node.Mechanism != b.mechanism && (b.target == "" || !b.isOnTarget(node))
	})
	text := fmt.Sprintf("Expected a %s, but none was observed.\n", b)
	if len(near) > 0 {
		text += "With that mechanism or target there are:\n" + archivereport.BehaviourTable(graph.URL, near[:min(len(near), 10)])
	}
	return text + "Next: if it needs an action that the drive did not take, capture with that step."
}
