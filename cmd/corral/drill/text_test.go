package drill

import "testing"

func TestText(t *testing.T) {
	result := Result{
		Scenario: "stampede", Server: "cache:6379", Story: "A key expires", Charted: chartLoads,
		Outcomes: []Outcome{
			{Strategy: "naive", Figures: map[string]float64{figureLoads: 2000}, PerSecond: []int{1500, 500}},
			{Strategy: "lock", Figures: map[string]float64{figureLoads: 1, figureLastWaiter: 49.5}, PerSecond: []int{1}},
		},
		Skipped:     []Skip{{Strategy: "leases", Reason: "there are none"}},
		Notes:       []string{"a note"},
		figureOrder: []string{figureLoads, figureLastWaiter},
	}
	const want = `stampede (cache:6379)
A key expires.

                             naive   lock
  origin loads               2000    1
  fill to last waiter (ms)   -       49.5

  origin loads in each second
         naive                   lock
   0 s   ████████████████ 1500   ▏ 1
   1 s   █████▍ 500              0

  skipped leases: there are none
  a note
`
	if got := result.String(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
