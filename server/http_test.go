package server

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

func (f *fixture) get(path string) (status int, body string) {
	f.t.Helper()
	web := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: patience}
	response, err := web.Get("http://" + f.HTTPAddr().String() + path)
	must(f.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(f.t, err)
	return response.StatusCode, string(text)
}

func TestMetricsFollowTheTraffic(t *testing.T) {
	f := start(t, tcp(t), "http", ":0")
	f.connect().call("SET k v\r\nGET k\r\nGET absent\r\n", ok+bulk("v")+"$-1\r\n")
	status, body := f.get("/metrics")
	if status != http.StatusOK {
		t.Fatalf("status %d: %s", status, body)
	}
	lines := strings.Split(strings.TrimSpace(body), "\n")
	for _, line := range lines {
		if !strings.HasPrefix(line, "corral_") && !strings.HasPrefix(line, "# ") {
			t.Errorf("outside the namespace: %s", line)
		}
	}
	for _, want := range []string{
		"corral_connected_clients 1", "corral_commands_processed_total 4",
		"corral_keyspace_hits_total 1", "corral_keyspace_misses_total 1", `corral_db_keys{db="0"} 1`,
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("no line %q", want)
		}
	}
	if status, _ := f.get("/absent"); status != http.StatusNotFound {
		t.Errorf("another path has status %d", status)
	}
}

func TestNoHTTPUnlessAskedFor(t *testing.T) {
	if addr := start(t, tcp(t)).HTTPAddr(); addr != nil {
		t.Errorf("serving HTTP on %v", addr)
	}
}
