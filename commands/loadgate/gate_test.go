package loadgate_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/corral-cache/corral/commands/loadgate"
	"github.com/corral-cache/corral/lease"
)

type claim struct {
	lease.Slot
	group      string
	held, told bool
}

// The model goes through the claims in order of arrival after every step, and
// admits each that fits.
func TestGateAgreesWithAModel(t *testing.T) {
	names := []string{"a", "b", "c"}
	rapid.Check(t, func(t *rapid.T) {
		var gate loadgate.Gate
		var groups map[string]*loadgate.Group
		var claims []*claim
		var overall int
		limits := make(map[string]int)
		configure := func(t *rapid.T) {
			overall = rapid.IntRange(0, 4).Draw(t, "overall")
			for _, name := range names {
				limits[name] = rapid.IntRange(0, 3).Draw(t, name)
			}
			groups = gate.Configure(overall, limits)
		}
		fits := func(group string) bool {
			var all, own int
			for _, c := range claims {
				if c.held {
					all++
					if c.group == group {
						own++
					}
				}
			}
			return (overall == 0 || all < overall) && (limits[group] == 0 || own < limits[group])
		}
		configure(t)
		t.Repeat(map[string]func(*rapid.T){
			"configure": configure,
			"claim": func(t *rapid.T) {
				c := &claim{group: rapid.SampledFrom(names).Draw(t, "group")}
				c.Slot = groups[c.group].Claim(func() { c.told = true })
				c.told = c.Held()
				claims = append(claims, c)
			},
			"release": func(t *rapid.T) {
				if len(claims) == 0 {
					t.Skip()
				}
				i := rapid.IntRange(0, len(claims)-1).Draw(t, "claim")
				claims[i].Release()
				claims = slices.Delete(claims, i, i+1)
			},
			"": func(t *rapid.T) {
				for i, c := range claims {
					c.held = c.held || fits(c.group)
					if c.Held() != c.held || c.told != c.held {
						t.Fatalf("claim %d: held %v and told %v, want %v", i, c.Held(), c.told, c.held)
					}
				}
			},
		})
	})
}

func TestClaimsOfADroppedGroupAreStillAdmitted(t *testing.T) {
	var gate loadgate.Gate
	group := gate.Configure(2, map[string]int{"old": 1})["old"]
	first, second, third := group.Claim(nil), group.Claim(func() {}), group.Claim(func() {})
	gate.Configure(2, nil)
	if !second.Held() || third.Held() {
		t.Fatal("only the overall limit should be left")
	}
	if first.Release(); !third.Held() {
		t.Error("a freed slot did not go to the dropped group")
	}
}
