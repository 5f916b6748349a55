package commands

import "fmt"

// A field is a name and a value, in the replies of the commands that describe
// things. These are not on any hot path, so they are written as data.
type field struct {
	name  string
	value any
}

// A statusSet is written as a set of status lines, as Redis writes flags.
type statusSet []string

// A valueSet is written as a set of any values.
type valueSet []any

func (c *Client) replyFields(fields ...field) {
	c.reply.Map(len(fields))
	for _, f := range fields {
		c.reply.String(f.name)
		c.replyValue(f.value)
	}
}

func (c *Client) replyValue(value any) {
	switch v := value.(type) {
	case nil:
		c.reply.Null()
	case string:
		c.reply.String(v)
	case int:
		c.reply.Int(int64(v))
	case int64:
		c.reply.Int(v)
	case []field:
		c.replyFields(v...)
	case []any:
		c.reply.Array(len(v))
		c.replyValues(v)
	case valueSet:
		c.reply.Set(len(v))
		c.replyValues(v)
	case statusSet:
		c.reply.Set(len(v))
		for _, s := range v {
			c.reply.Status(s)
		}
	default:
		panic(fmt.Sprintf("commands: cannot reply with a %T", value))
	}
}

func (c *Client) replyValues(values []any) {
	for _, v := range values {
		c.replyValue(v)
	}
}
