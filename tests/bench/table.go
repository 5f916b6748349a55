package main

import (
	"fmt"
	"io"
	"strings"
)

const (
	dash = "–"

	// Widths are fixed because rows are printed as soon as they are measured.
	nameWidth  = 31
	cellWidth  = 23
	ratioWidth = 6
)

// A table is a Markdown table with a column for each server and one for a
// ratio. One that gets no rows prints nothing.
type table struct {
	out     io.Writer
	title   string
	legend  string
	servers []string
	started bool
}

func (b *bench) newTable(title, legend string) *table {
	t := &table{out: b.out, title: title, legend: legend}
	for _, p := range b.programs {
		t.servers = append(t.servers, p.Name)
	}
	return t
}

func (t *table) row(name string, cell func(server string) string, ratio string) {
	if !t.started {
		t.started = true
		fmt.Fprintf(t.out, "\n### %s\n\n%s\n\n", t.title, t.legend)
		t.line("", func(server string) string { return server }, "Ratio")
		t.line(strings.Repeat("-", nameWidth), func(string) string { return rightRule(cellWidth) }, rightRule(ratioWidth))
	}
	t.line(name, cell, ratio)
}

// costRow prints the medians of a quantity of which less is better.
func (t *table) costRow(name string, costs samples, format string) {
	cell := func(server string) string { return fmt.Sprintf(format, median(costs[server])) }
	t.row(name, cell, formatRatio(costs.overBestPeer()))
}

func (t *table) line(name string, cell func(server string) string, ratio string) {
	fmt.Fprintf(t.out, "| %-*s |", nameWidth, name)
	for _, server := range t.servers {
		fmt.Fprintf(t.out, " %*s |", cellWidth, cell(server))
	}
	fmt.Fprintf(t.out, " %*s |\n", ratioWidth, ratio)
}

func rightRule(width int) string { return strings.Repeat("-", width-1) + ":" }

func formatRatio(ratio float64, ok bool) string {
	if !ok {
		return dash
	}
	return fmt.Sprintf("%.2fx", ratio)
}

func formatCount(n float64) string {
	if n < 999_500 {
		return fmt.Sprintf("%.3gk", n/1e3)
	}
	return fmt.Sprintf("%.3gM", n/1e6)
}

func formatNanoseconds(ns float64) string {
	switch {
	case ns < 999.5:
		return fmt.Sprintf("%.0f ns", ns)
	case ns < 999_500:
		return fmt.Sprintf("%.3g µs", ns/1e3)
	}
	return fmt.Sprintf("%.3g ms", ns/1e6)
}
