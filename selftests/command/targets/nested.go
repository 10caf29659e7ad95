// SPDX-License-Identifier: BSD-2-Clause

// Calls leaf, which has no frame, from a goroutine.
package main

/* variant bare: -ldflags=-s */

//go:noinline
func leaf(calls *int) {
	*calls++
}

//go:noinline
func repeat(done chan bool) {
	for calls := 0; calls < 1000; {
		leaf(&calls)
	}
	done <- true
}

func main() {
	done := make(chan bool)
	go repeat(done)
	<-done
}
