// Package metrics presents an engine's figures to Prometheus. The engine counts
// in plain fields; they are read here, once for each scrape.
package metrics

import (
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/corral-cache/corral/commands"
)

const namespace = "corral"

// Handler serves the figures that stats returns, and those of the process.
func Handler(stats func() commands.Stats) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collector(stats),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{Namespace: namespace}),
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

type collector func() commands.Stats

// Describe sends nothing, since the series depend on which databases are in use.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	s, emit := c(), emitter(out)
	emit.gauge("build_info", "Always 1; the label has the version.", 1, "version", commands.Version)
	emit.gauge("uptime_seconds", "Time since the start.", int64(s.Uptime.Seconds()))

	emit.gauge("connected_clients", "Open connections.", s.Clients.Connected)
	emit.gauge("blocked_clients", "Connections that are parked on a key.", s.Clients.Parked)
	emit.counter("connections_received", "Connections accepted.", s.Clients.Connections)
	emit.counter("commands_processed", "Commands run.", s.Clients.Commands)
	emit.counter("error_replies", "Replies that were errors.", s.Clients.Errors)
	emit.counter("net_input_bytes", "Size of the requests.", s.Clients.BytesIn)
	emit.counter("net_output_bytes", "Size of the replies.", s.Clients.BytesOut)

	emit.counter("keyspace_hits", "Reads that found their key.", s.Store.Hits)
	emit.counter("keyspace_misses", "Reads that did not find their key.", s.Store.Misses)
	emit.counter("expired_keys", "Keys whose time ran out.", s.Store.Expired)
	emit.gauge("memory_used_bytes", "Memory for entries, indexes, leases and copies.", s.UsedBytes())
	emit.gauge("memory_held_bytes", "Memory taken from the system for entries and indexes.", s.Store.HeldBytes)
	for _, figure := range s.Protection() {
		switch {
		case figure.Total:
			emit.counter(figure.Name, figure.Help, figure.Value)
		case figure.Millis:
			emit.sample(prometheus.GaugeValue, figure.Name+"_seconds", figure.Help, float64(figure.Value)/1000)
		default:
			emit.gauge(figure.Name, figure.Help, figure.Value)
		}
	}
	for _, d := range s.Store.Databases {
		db := strconv.Itoa(d.DB)
		emit.gauge("db_keys", "Keys in the database.", d.Keys, "db", db)
		emit.gauge("db_keys_expiring", "Keys in the database that have a deadline.", d.Timed, "db", db)
	}
}

// An emitter sends samples. labels holds names and values in turn.
type emitter chan<- prometheus.Metric

func (e emitter) gauge(name, help string, value int64, labels ...string) {
	e.sample(prometheus.GaugeValue, name, help, float64(value), labels...)
}

func (e emitter) counter(name, help string, value int64) {
	e.sample(prometheus.CounterValue, name+"_total", help, float64(value))
}

func (e emitter) sample(kind prometheus.ValueType, name, help string, value float64, labels ...string) {
	named := prometheus.Labels{}
	for i := 0; i < len(labels); i += 2 {
		named[labels[i]] = labels[i+1]
	}
	e <- prometheus.MustNewConstMetric(prometheus.NewDesc(namespace+"_"+name, help, nil, named), kind, value)
}
