package drill

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

const (
	columnGap = 3
	barWidth  = 16
)

// String lays the result out for a person, with a column for each strategy.
func (r Result) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s)\n%s.\n\n", r.Scenario, r.Server, r.Story)
	if len(r.Outcomes) > 0 {
		r.writeTable(&text)
		r.writeChart(&text)
	}
	for _, skip := range r.Skipped {
		fmt.Fprintf(&text, "  skipped %s: %s\n", skip.Strategy, skip.Reason)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&text, "  %s\n", note)
	}
	return strings.TrimRight(text.String(), "\n") + "\n"
}

func (r Result) writeTable(out io.Writer) {
	labels := strings.NewReplacer("_ms", " (ms)", "_percent", " (%)", "_", " ")
	table := tabwriter.NewWriter(out, 0, 0, columnGap, ' ', 0)
	r.writeRow(table, "", func(o Outcome) string { return o.Strategy })
	for _, figure := range r.figureOrder {
		r.writeRow(table, labels.Replace(figure), func(o Outcome) string {
			if value, measured := o.Figures[figure]; measured {
				return strconv.FormatFloat(value, 'f', -1, 64)
			}
			return "-"
		})
	}
	table.Flush()
	fmt.Fprintln(out)
}

// writeChart draws every strategy's bars to one scale.
func (r Result) writeChart(out io.Writer) {
	seconds, most := 0, 0
	for _, o := range r.Outcomes {
		if len(o.PerSecond) > 0 {
			seconds, most = max(seconds, len(o.PerSecond)), max(most, slices.Max(o.PerSecond))
		}
	}
	if most == 0 {
		return
	}
	fmt.Fprintf(out, "  %s in each second\n", r.Charted)
	chart := tabwriter.NewWriter(out, 0, 0, columnGap, ' ', 0)
	r.writeRow(chart, "", func(o Outcome) string { return o.Strategy })
	for second := range seconds {
		r.writeRow(chart, fmt.Sprintf("%2d s", second), func(o Outcome) string {
			if second >= len(o.PerSecond) {
				return bar(0, most)
			}
			return bar(o.PerSecond[second], most)
		})
	}
	chart.Flush()
	fmt.Fprintln(out)
}

func (r Result) writeRow(out io.Writer, label string, cell func(Outcome) string) {
	fmt.Fprint(out, "  ", label)
	for _, o := range r.Outcomes {
		fmt.Fprint(out, "\t", cell(o))
	}
	fmt.Fprintln(out)
}

// bar draws n to the nearest eighth of a character, but never as nothing.
func bar(n, most int) string {
	if n == 0 {
		return "0"
	}
	partial := [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	eighths := max((n*barWidth*8+most/2)/most, 1)
	return fmt.Sprintf("%s%s %d", strings.Repeat("█", eighths/8), partial[eighths%8], n)
}
