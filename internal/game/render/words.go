package render

import "strconv"

// maxWords bounds the texts that a Renderer remembers. A frame has a few dozen.
const maxWords = 256

// words makes the HUD's texts. It remembers them, so that only one that is new allocates.
type words struct {
	known   map[string]string
	scratch []byte
}

// minutes is seconds that read as "4:05".
type minutes int

// say joins strings, ints, int32s and minutes.
func (w *words) say(parts ...any) string {
	b := w.scratch[:0]
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			b = append(b, part...)
		case int:
			b = strconv.AppendInt(b, int64(part), 10)
		case int32:
			b = strconv.AppendInt(b, int64(part), 10)
		case minutes:
			b = append(strconv.AppendInt(b, int64(part/60), 10), ':', byte('0'+part%60/10), byte('0'+part%10))
		default:
			panic("render: say was given another type")
		}
	}
	w.scratch = b
	text, known := w.known[string(b)]
	if !known {
		if len(w.known) == maxWords {
			clear(w.known)
		}
		text = string(b)
		w.known[text] = text
	}
	return text
}
