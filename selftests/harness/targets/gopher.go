/* SPDX-License-Identifier: BSD-2-Clause */
/* variant other: -ldflags=-X=main.greeting=other */

// Shows that a target can be Go, and have variants.
package main

var greeting = "Go"

func main() {
	println(greeting)
}
