// SPDX-License-Identifier: BSD-2-Clause
// Goroutines that run one after another, so that each gets the struct of the one before.
/* variant stripped: -ldflags='-s -w' */
/* variant pie: -buildmode=pie -ldflags='-s -w' */
package main

import "runtime"

var sink int

//go:noinline
func depart(id int) { sink = id }

//go:noinline
func arrive(id int) { sink = -id }

// Their symbols look like those of a C function's parts.
type resolver int

//go:noinline
func (r resolver) cold() { sink = int(r) }

//go:noinline
func cold() { resolver(sink).cold() }

func main() {
	cold()
	runtime.GOMAXPROCS(1)
	done := make(chan bool)
	for _, work := range []func(){
		func() { depart(1) },
		func() { arrive(2) },
		func() { depart(3); arrive(3) },
	} {
		go func(work func()) { work(); done <- true }(work)
		<-done
	}
}
