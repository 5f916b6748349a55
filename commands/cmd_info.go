package commands

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/corral-cache/corral/expiry"
)

var infoFamily = family{group: "server", commands: []*command{
	{
		name: "info", syntax: "[section]...", summary: "Describes the server and counts what it has done.",
		arity: -1, flags: anyTime | dangerous | allShards, run: info,
	},
	{name: "time", summary: "Tells the server's time.", arity: 1, flags: anyTime | fast, run: tellTime},
}}

// An infoReport is what the sections of INFO are made from.
type infoReport struct {
	Stats
	sample
	client *Client
}

var infoSections = []struct {
	title  string
	fields func(*infoReport) []field
}{
	{"Server", (*infoReport).server},
	{"Clients", (*infoReport).clients},
	{"Memory", (*infoReport).memory},
	{"Persistence", func(*infoReport) []field { return []field{{"loading", 0}, {"aof_enabled", 0}} }},
	{"Stats", (*infoReport).totals},
	{"Protection", (*infoReport).protection},
	{"Replication", func(*infoReport) []field { return []field{{"role", "master"}, {"connected_slaves", 0}} }},
	{"CPU", (*infoReport).cpu},
	{"Cluster", func(*infoReport) []field { return []field{{"cluster_enabled", 0}} }},
	{"Keyspace", (*infoReport).keyspace},
}

func info(c *Client) error {
	asked := func(name string) bool {
		return slices.ContainsFunc(c.args[1:], func(arg []byte) bool { return matchesName(arg, name) })
	}
	all := len(c.args) == 1 || asked("default") || asked("all") || asked("everything")

	c.publish()
	report := infoReport{c.engine.statsWith(c.tx.Stats()), c.engine.samples.get(), c}
	var text strings.Builder
	for _, section := range infoSections {
		if !all && !asked(strings.ToLower(section.title)) {
			continue
		}
		if text.Len() > 0 {
			text.WriteString("\r\n")
		}
		fmt.Fprintf(&text, "# %s\r\n", section.title)
		for _, f := range section.fields(&report) {
			fmt.Fprintf(&text, "%s:%v\r\n", f.name, f.value)
		}
	}
	c.reply.Text(text.String())
	return nil
}

func (r *infoReport) server() []field {
	c := r.client
	return []field{
		{"redis_version", redisVersion},
		{"corral_version", Version},
		{"redis_mode", "standalone"},
		{"os", runtime.GOOS + " " + runtime.GOARCH},
		{"arch_bits", strconv.IntSize},
		{"go_version", runtime.Version()},
		{"process_id", os.Getpid()},
		{"run_id", c.engine.runID},
		{"tcp_port", c.settings.Port},
		{"server_time_usec", c.engine.clock.Now().UnixMicro()},
		{"uptime_in_seconds", int64(r.Uptime / time.Second)},
		{"uptime_in_days", int64(r.Uptime / (24 * time.Hour))},
		{"hz", 1000 / expiry.SweepInterval},
		{"shards", c.settings.Shards},
	}
}

func (r *infoReport) clients() []field {
	return []field{{"connected_clients", r.Clients.Connected}, {"blocked_clients", r.Clients.Parked}}
}

func (r *infoReport) memory() []field {
	var fields []field
	add := func(name string, bytes int64) {
		fields = append(fields, field{name, bytes}, field{name + "_human", humanBytes(bytes)})
	}
	used := r.UsedBytes()
	add("used_memory", used)
	if r.process.residentBytes > 0 {
		add("used_memory_rss", r.process.residentBytes)
	}
	add("used_memory_peak", max(r.peakBytes, used))
	add("maxmemory", 0)
	return append(fields,
		field{"maxmemory_policy", "noeviction"},
		field{"used_memory_dataset", r.Store.EntryBytes},
		field{"used_memory_overhead", used - r.Store.EntryBytes},
		field{"allocator_resident", r.Store.HeldBytes},
	)
}

func humanBytes(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%dB", n)
	}
	scaled, units := float64(n)/1024, "KMGTPE"
	for ; scaled >= 1024; scaled /= 1024 {
		units = units[1:]
	}
	return fmt.Sprintf("%.2f%c", scaled, units[0])
}

func (r *infoReport) totals() []field {
	return []field{
		{"total_connections_received", r.Clients.Connections},
		{"total_commands_processed", r.Clients.Commands},
		{"instantaneous_ops_per_sec", r.commandsPerSecond},
		{"total_net_input_bytes", r.Clients.BytesIn},
		{"total_net_output_bytes", r.Clients.BytesOut},
		{"expired_keys", r.Store.Expired},
		{"evicted_keys", 0},
		{"keyspace_hits", r.Store.Hits},
		{"keyspace_misses", r.Store.Misses},
		{"total_error_replies", r.Clients.Errors},
	}
}

func (r *infoReport) protection() (fields []field) {
	for _, figure := range r.Protection() {
		if figure.Millis {
			figure.Name += "_ms"
		}
		fields = append(fields, field{figure.Name, figure.Value})
	}
	return fields
}

func (r *infoReport) cpu() []field {
	if r.process == (processUsage{}) {
		return nil
	}
	return []field{
		{"used_cpu_sys", fmt.Sprintf("%.6f", r.process.system.Seconds())},
		{"used_cpu_user", fmt.Sprintf("%.6f", r.process.user.Seconds())},
	}
}

func (r *infoReport) keyspace() (fields []field) {
	for _, d := range r.Store.Databases {
		fields = append(fields, field{
			fmt.Sprintf("db%d", d.DB),
			fmt.Sprintf("keys=%d,expires=%d,avg_ttl=%d,subexpiry=0", d.Keys, d.Timed, d.MeanTTL),
		})
	}
	return fields
}

func tellTime(c *Client) error {
	now := c.engine.clock.Now()
	c.reply.Array(2)
	c.reply.String(strconv.FormatInt(now.Unix(), 10))
	c.reply.String(strconv.Itoa(now.Nanosecond() / 1000))
	return nil
}
