// SPDX-License-Identifier: BSD-2-Clause

/* variant stripped: -ldflags='-s -w' */
/* variant pie: -buildmode=pie */

// A program whose functions are to be found without its symbols.
package main

type counter struct{ total int }

//go:noinline
func (c *counter) step(by int) int {
	c.total += by
	return c.total
}

func main() {
	for c := new(counter); c.step(2) < 8; {
	}
}
