// Package script reads, replays and records the text scripts in tests/testdata.
//
// # Scripts
//
// A script is a list of cases. Each starts on an empty server and is run once
// in RESP2 and once in RESP3.
//
//	# A comment takes a whole line.
//	=== the name of a case
//	SET greeting "hello, world"             -> +OK
//	other> GET greeting                     -> "hello, world"
//	CONFIG GET databases                    -> ["databases" "16"]
//	                                  resp3 -> %["databases" "16"]
//	advance 1500ms
//
// A step is a command, an arrow and the reply. Arguments are bare words, Go
// string literals, or $name for a captured variable. "other>" sends the command
// on the connection of that name, which is opened at its first use. A resp3
// line follows only where RESP3's reply differs by more than having one null.
// "advance" moves the server's clock, so it is for Corral's own scripts.
//
// # Replies
//
//	+OK  +"two words"    simple string
//	-ERR to end of line  error; -"ERR quoted" inside an aggregate
//	42                   integer
//	"a\x00b"             bulk string
//	nil  nil-array       RESP2's two nulls
//	[1 "a"]              array
//	null  #t  #f  ,1.5   RESP3's null, booleans and double
//	="txt:hello"         verbatim string
//	%["key" 1]           map; ~[…] is a set and >[…] a push
//
// A reply that varies from run to run is given as a pattern, which may stand
// wherever a reply or an element does:
//
//	90..100  1..         integer in a range, ends included
//	/regexp/             bulk string that matches; +/…/, -/…/ and =/…/ likewise
//	any                  any reply
//	@name                any bulk string, captured as $name
//	@name=pattern        whatever the pattern accepts, captured as $name
//	$name                the reply that was captured
//
// A reply whose order is unspecified begins with the word "sorted", and is
// compared after [wire.Value.Sorted].
//
// # Recording
//
// Replies are not typed. Write the command alone (or with "-> sorted") and run
// "make record": [Script.Record] asks a real server and fills them in. It checks
// patterns and leaves them as they are.
package script
