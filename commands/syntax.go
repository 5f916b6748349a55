package commands

import "strings"

// An argument is a node of a command's syntax, as COMMAND DOCS has it.
// redis-cli makes its hints from these.
type argument struct {
	name               string
	kind               string // key, string, pure-token, block or oneof
	token              string
	optional, multiple bool
	parts              []argument
}

var syntaxSpacer = strings.NewReplacer("[", " [ ", "]", " ] ", "(", " ( ", ")", " ) ", "|", " | ", "...", " ... ")

// parseSyntax reads a command's syntax. A word in upper case stands for itself,
// [a] is optional, (a b) is a group, a|b is a choice, and a... repeats.
func parseSyntax(syntax string) []argument {
	words := syntaxWords(strings.Fields(syntaxSpacer.Replace(syntax)))
	return words.sequence()
}

// syntaxWords is the part of a syntax that is still to be read.
type syntaxWords []string

func (w *syntaxWords) take(word string) bool {
	if len(*w) == 0 || (*w)[0] != word {
		return false
	}
	*w = (*w)[1:]
	return true
}

func (w *syntaxWords) sequence() (arguments []argument) {
	for len(*w) > 0 && !strings.ContainsAny((*w)[0], "|])") {
		a := w.element()
		a.multiple = w.take("...")
		arguments = append(arguments, a)
	}
	return arguments
}

func (w *syntaxWords) element() argument {
	word := (*w)[0]
	*w = (*w)[1:]
	switch {
	case word == "[" || word == "(":
		choices := []argument{group("block", w.sequence())}
		for w.take("|") {
			choices = append(choices, group("block", w.sequence()))
		}
		a := group("oneof", choices)
		a.optional = w.take("]") || !w.take(")")
		return a
	case word == strings.ToUpper(word):
		return argument{name: strings.ToLower(word), kind: "pure-token", token: word}
	case strings.Contains(word, "key") && word != "numkeys":
		return argument{name: word, kind: "key"}
	default:
		return argument{name: word, kind: "string"}
	}
}

func group(kind string, parts []argument) argument {
	if len(parts) == 1 {
		return parts[0]
	}
	return argument{name: parts[0].name + "-" + kind, kind: kind, parts: parts}
}
