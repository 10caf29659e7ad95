// SPDX-License-Identifier: BSD-2-Clause

// Calls a function that starts by loading a global, while the collector keeps preempting it.
package main

import "runtime"

var total int

//go:noinline
func add(amount int) {
	total += amount
}

func main() {
	go func() {
		for {
			runtime.GC()
		}
	}()
	for i := 0; i < 2000; i++ {
		add(1)
	}
}
