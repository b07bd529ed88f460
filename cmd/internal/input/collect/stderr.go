package collect

import (
	"bufio"
	"fmt"
	"io"
)

const longestLogLine = 1 << 20

// eachLogLine leaves out the whole of a line that is too long, as the half of a secret would not be recognised.
func eachLogLine(stderr io.Reader, show func(line string)) {
	lines, isInside := bufio.NewReaderSize(stderr, longestLogLine), false
	for {
		line, goesOn, err := lines.ReadLine()
		switch {
		case err != nil:
			return
		case isInside:
		case goesOn:
			show(fmt.Sprintf("a line of stderr passes the limit of %d MiB, and is left out", longestLogLine>>20))
		default:
			show(string(line))
		}
		isInside = goesOn
	}
}
