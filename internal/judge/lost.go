package judge

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
)

// noteLostRequests rules out a PASS if clonegate itself may have made a request fail. stored are those of the archives.
func (l *ledger) noteLostRequests(results []*pass.Result, local []localiser, stored []string) {
	named := map[string]bool{}
	for i, result := range results {
		for _, record := range result.Traffic {
			why := record.OurFault
			if why == "" && record.Error != "" && slices.Contains(stored, record.Method+" "+redact.URL(record.URL)) {
				why = "the archive was made that way"
			}
			request := reading{kind: Network, target: local[i].request(record.Method, record.URL)}
			if why == "" || named[request.target] || l.allows.covering(request.name(), Network, nil) != nil {
				continue
			}
			named[request.target] = true
			advice := "please report it, or allow this field"
			if strings.Contains(record.Error, "certificate") {
				advice = l.terms.Sprintf("pass its authority with %v, or leave its host out with %v", settings.CAFile, settings.BlockHosts)
			}
			l.missed(Network, request.target, "it failed under clonegate ("+redact.Text(record.Error)+"), and "+why+", so the page may not be what a visitor sees; "+advice, 1)
		}
	}
}
