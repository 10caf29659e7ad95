/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The words for each cause: its stable name, whose fault it is, the message, the note on the line
 * itself, and the fix. wording.h explains the notation. Each has to be true of every program for
 * which the catalogue picks it, so what is not certain is left out or put as a condition.
 */
#include "verifier/wording.h"

#define PHRASE(cause, id, kind, ...) [CAUSE_##cause] = { id, GRAFT_PROBLEM_##kind, __VA_ARGS__ }

/* clang-format off */
const struct phrase cause_phrases[CAUSE_COUNT] = {
	/* Pointers that may be NULL. */
	PHRASE(MAY_BE_NULL, "null-pointer", MISTAKE,
		"[$value|the pointer] may be NULL",
		"[it is passed to $call here|it is used here]",
		"test [$value|it] against NULL before [$line|using it], on every path that leads "
		"there"),
	PHRASE(NULL_IN_SUM, "null-pointer", MISTAKE,
		"[$value|the pointer] may be NULL, so nothing may be added to it",
		"this computes an address from it",
		"test [$value|it] against NULL first; if the source does, the compiler has moved "
		"the sum up, which barrier_var() on the pointer after the test prevents"),
	PHRASE(NULL_ARGUMENT, "null-pointer", MISTAKE,
		"[$value|the pointer] may be NULL: $function is global, so it is verified apart "
		"from its callers",
		"it is used here",
		"test it against NULL in $function, or make that function static"),
	PHRASE(OTHER_WAS_TESTED, "null-pointer", MISTAKE,
		"[$value|the pointer] may be NULL: what was tested is the result of an earlier "
		"[call of $source|read]",
		"it is used here",
		"keep the pointer in one local variable, test that, and use that"),
	PHRASE(IS_NULL, "null-pointer", MISTAKE,
		"[$value|the pointer] is NULL on a path that leads here",
		"[it is passed to $call here|it is used here]",
		"use it only where the test[ at $noted] has shown that it is not NULL"),
	PHRASE(NULL_GIVEN, "null-pointer", MISTAKE,
		"[$value|argument $argument|the pointer] is NULL on a path that leads here",
		"[it is passed to $call here|it is used here]",
		"give it a valid pointer on every path, or skip [$line|this] where it has none"),

	/* Packets. */
	PHRASE(PACKET_UNCHECKED, "packet-unchecked", MISTAKE,
		"[$value|the pointer] may point past the end of the packet: on this path nothing "
		"compares it with data_end",
		"this $verb $bytes",
		"compare [$end|a pointer past the last of these bytes] with data_end before "
		"[$line|the access], and stop if it is greater"),
	PHRASE(PACKET_BY_LENGTH, "packet-unchecked", MISTAKE,
		"[$value|the pointer] may point past the end of the packet: the verifier learns "
		"nothing from a test of a length",
		"this $verb $bytes",
		"compare the pointer [$end|past the last of these bytes] itself with data_end "
		"before [$line|the access]"),
	PHRASE(PACKET_CHECK_FAILED, "packet-unchecked", MISTAKE,
		"[$value|the pointer] may point past the end of the packet: this is reached when "
		"the check has failed",
		"this $verb $bytes",
		"reach [$line|the access] only where [$end|a pointer past these bytes] is not "
		"greater than data_end"),
	PHRASE(PACKET_METADATA, "packet-unchecked", MISTAKE,
		"[$value|the pointer] may point past the end of the packet's metadata",
		"this $verb $bytes",
		"compare [$end|a pointer past the last of these bytes] with data, where the "
		"metadata ends, before [$line|the access]"),
	PHRASE(PACKET_CHECK_SHORT, "packet-bounds", MISTAKE,
		"[$value|the pointer] may point past the end of the packet",
		"this $verb $bytes",
		"compare [$end|a pointer past the last of these bytes] with data_end before "
		"[$line|the access]"),
	PHRASE(PACKET_MOVED, "packet-bounds", MISTAKE,
		"[$value|the pointer] may point past the end of the packet: it has moved by a "
		"variable amount since the last check",
		"this $verb through the moved pointer",
		"compare [$end|a pointer past the accessed bytes] with data_end after the "
		"addition, before [$line|the access]"),
	PHRASE(PACKET_OTHER_CHECKED, "packet-bounds", LIMIT,
		"[$value|the pointer] may point past the end of the packet: the verifier does "
		"not apply the check of one variable offset to another offset",
		"this $verb at an offset that was not checked itself",
		"compare [$end|a pointer past the accessed bytes] with data_end just before "
		"[$line|the access]"),
	PHRASE(PACKET_BEFORE_START, "packet-bounds", MISTAKE,
		"[$value|the pointer] points before the start of the packet",
		"this $verb at offset $first",
		"stay at or after data; bpf_xdp_adjust_head() and bpf_skb_change_head() make "
		"room in front"),
	PHRASE(PACKET_LENGTH_VARIES, "packet-bounds", LIMIT,
		"$call may be given [up to $size|any number of] bytes of the packet, and the "
		"verifier accepts only as many as a check with a constant has proved",
		"the size varies here",
		"pass a constant size that a comparison with data_end covers, or work through "
		"the data in pieces of such a size"),
	PHRASE(PACKET_OFFSET_WIDE, "packet-offset", LIMIT,
		"the check of [$value|the pointer] does not count, because [$index|the offset "
		"that was added to it] may take it beyond 65535",
		"this $verb through it",
		"limit [$index|the offset] to a constant well below 65535, such as the largest "
		"packet that you expect, before adding it"),
	PHRASE(PACKET_OFFSET_NEGATIVE, "packet-offset", MISTAKE,
		"[$index|the offset that is added to the packet pointer] may be negative or huge",
		"it is used here",
		"hold it in an unsigned 64-bit variable, and compare that with a constant below "
		"65535 before adding it"),
	PHRASE(PACKET_VOIDED, "packet-voided", MISTAKE,
		"[$value|the pointer] is no longer valid: $voider may have moved the packet",
		"it is used here",
		"after $voider, read data and data_end from the context again, derive "
		"[$value|the pointer] anew, and repeat its check"),
	PHRASE(PACKET_END_VOIDED, "packet-voided", MISTAKE,
		"the check of [$value|the pointer] does not count: it uses a data_end from "
		"before $voider, which may have moved the packet",
		"this $verb $bytes",
		"read data_end from the context again after $voider, as well as data"),
	PHRASE(PACKET_CHECK_VOIDED, "packet-voided", MISTAKE,
		"[$value|the pointer] has not been checked since $voider, which may have moved "
		"the packet",
		"this $verb $bytes",
		"compare [$end|a pointer past the last of these bytes] with the new data_end "
		"after $voider"),
	PHRASE(PACKET_READ_AGAIN, "packet-unchecked", MISTAKE,
		"[$value|the pointer] comes from another read of the context's data than the "
		"pointer that was checked",
		"this $verb $bytes",
		"read data once and derive both the check and the access from that variable, or "
		"check again after this read"),
	PHRASE(PACKET_RECOMPUTED, "lost-proof", COMPILER,
		"[$value|the pointer] was checked, but the code computes it a second time, and "
		"the verifier does not see that the two are equal",
		"this $verb through the second",
		"compute the pointer once into a variable, apply barrier_var() to it, then check "
		"and use only that variable"),
	PHRASE(PACKET_READ_ONLY, "read-only", MISTAKE,
		"a program of type $type may not write to the packet",
		"[$call asks for that|this writes to it]",
		"[use $instead, which is for reading, or |]change packets in a tc or XDP program"),
	PHRASE(PACKET_FOR_HELPER, "argument-type", MISTAKE,
		"$call may not be given a pointer into the packet",
		"[$value is one|here it is]",
		"copy the bytes to a variable on the stack or in a map, and pass that"),

	/* Indices and sizes. */
	PHRASE(INDEX_LARGE, "index-range", MISTAKE,
		"[$index|the index] [can be up to $most|has no known $missing|has no known upper "
		"bound][, but $array has only $count elements|, but only 0 to $last leave room "
		"in $array for the access|, but only 0 to $last leave room for the access]",
		"it is used here",
		"compare [$index|the index], as an unsigned number, with a constant just before "
		"[$line|its use][, so that it is at most $last]"),
	PHRASE(INDEX_LOOSE, "index-range", MISTAKE,
		"[$index|the index] [can be up to $most|can be too large][, but $array has only "
		"$count elements|, but only 0 to $last leave room in $array for the access|, but "
		"only 0 to $last leave room for the access]",
		"it is used here",
		"tighten the check[ at $noted][, so that the index is at most $last]"),
	PHRASE(INDEX_NEGATIVE, "index-range", MISTAKE,
		"the index[ $index][ into $array] may be negative",
		"it is used here",
		"make sure that it is [from 0 to $last|in range] just before [$line|its use]: "
		"hold the whole index in an unsigned variable, and compare that with a constant"),
	PHRASE(INDEX_SUM, "index-range", MISTAKE,
		"several variable offsets are added here, and together they may lie outside "
		"[$array|the memory that the pointer is for]",
		"their sum is used here",
		"add them up in one unsigned 64-bit variable, and compare that with a constant "
		"just before [$line|its use]"),
	PHRASE(INDEX_SUBTRACTED, "index-range", MISTAKE,
		"a variable amount is subtracted from the pointer, so the access may lie before "
		"the start of its memory",
		"the pointer is used here",
		"subtract only from a pointer that is at least that far in, or add a checked "
		"offset to the start instead"),
	PHRASE(SIZE_ABSURD, "size-range", MISTAKE,
		"on this path the size[ $value] for $call is a negative or huge constant",
		"it is passed here",
		"skip the call where there is nothing to pass, as after an error"),
	PHRASE(SIZE_LARGE, "size-range", MISTAKE,
		"the size[ $index] for $call [can be up to $most|has no known upper bound][, but "
		"$array has room for only $last bytes|, but there is room for only $last bytes]",
		"it is passed here",
		"compare [$index|the size], as an unsigned number, with a constant just before "
		"[$line|the call][, so that it is at most $last]"),
	PHRASE(SIZE_LOOSE, "size-range", MISTAKE,
		"the size[ $index] for $call [can be up to $most|can be too large][, but $array "
		"has room for only $last bytes|, but there is room for only $last bytes]",
		"it is passed here",
		"tighten the check[ at $noted][, so that the size is at most $last]"),
	PHRASE(SIZE_NEGATIVE, "size-range", MISTAKE,
		"the size[ $index] for $call may be negative",
		"it is passed here",
		"hold it in an unsigned 64-bit variable, and compare that with a constant just "
		"before [$line|the call][, so that it is at most $last]"),
	PHRASE(SIZE_MAY_BE_ZERO, "size-range", MISTAKE,
		"the size[ $index] for $call may be 0, which it does not accept",
		"it is passed here",
		"hold the size in an unsigned 64-bit variable, and skip the call if that is less "
		"than 1"),
	PHRASE(SIZE_ZERO_TESTED, "lost-proof", LIMIT,
		"the size[ $index] for $call was tested against 0, but the verifier has not "
		"learnt from that test that it is at least 1",
		"it is passed here",
		"in an unsigned 64-bit variable subtract 1, apply barrier_var(), check the upper "
		"bound, and pass the variable plus 1"),
	PHRASE(SIZE_AND_OFFSET, "size-range", LIMIT,
		"both the offset into [$array|the buffer] and the size for $call vary, and the "
		"verifier adds the largest of each[, which is more than its $room bytes]",
		"they are passed here",
		"bound each by a constant, and make the buffer as large as the two bounds "
		"together"),
	PHRASE(OFFSET_WITHOUT_ROOM, "size-range", LIMIT,
		"$call is given $size bytes at a variable offset into [$array|the buffer], which "
		"has room for them only at its start",
		"it is passed here",
		"bound [$index|the offset], as an unsigned number, by a constant, and make the "
		"buffer that much larger or the size that much smaller"),
	PHRASE(CHECK_ON_COPY, "lost-proof", COMPILER,
		"[$index|the number] was checked, but the compiler made the check on one copy of "
		"it and uses another",
		"the unchecked copy is used here",
		"hold it in an unsigned 64-bit variable, and apply barrier_var() to that just "
		"before the check[ at $noted]"),
	PHRASE(CHECK_ON_OTHER_READ, "lost-proof", LIMIT,
		"[$index|the number] was checked, but is then read from memory again, and the "
		"verifier does not know that it is unchanged",
		"the second reading is used here",
		"copy it to an unsigned 64-bit local variable, apply barrier_var() to that, then "
		"check and use only the copy"),
	PHRASE(OUTSIDE_OBJECT, "out-of-bounds", MISTAKE,
		"[$access|this access] lies outside [$array|the memory that the pointer is "
		"for][, which has $room bytes]",
		"this $verb $bytes",
		"[use the type that the values of $map have, or declare the map with the larger "
		"type|keep the access within it]"),
	PHRASE(OUTSIDE_RESERVATION, "out-of-bounds", MISTAKE,
		"[$access|this access] lies outside the [$room bytes|memory] that $source was "
		"asked for",
		"this $verb $bytes",
		"keep the access within that, or ask for all that is accessed: for a whole "
		"struct, that is sizeof(*pointer)"),
	PHRASE(OUTSIDE_IN_LOOP, "out-of-bounds", MISTAKE,
		"on [pass $pass|a later pass] of the loop, [$access|this access] lies outside "
		"[$array|the memory that the pointer is for][, which has $room bytes]",
		"this $verb $bytes",
		"end the loop before that pass"),
	PHRASE(BUFFER_SMALL, "buffer-size", MISTAKE,
		"$call accesses $size bytes[ through $value], but [only $room are there|fewer "
		"are there]",
		"it is passed here",
		"[pass a size of at most $room|pass a smaller size], or a larger buffer"),
	PHRASE(ADDRESS_OF_POINTER, "buffer-size", MISTAKE,
		"$call accesses $size bytes, but $value is the address of a pointer, not of what "
		"that points to",
		"it is passed here",
		"pass the pointer itself, without the '&'"),
	PHRASE(KEY_SMALL, "buffer-size", MISTAKE,
		"$call reads a $part of $size bytes[ for $map], but [$value|what it is given] "
		"has [only $room|fewer]",
		"it is passed here",
		"give the variable the type of the map's $part"),

	/* Numbers where a pointer is needed. */
	PHRASE(NUMBER_FROM_PROBE, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier: a program of type $type "
		"gets no typed pointers",
		"this $verb through it",
		"copy what it points to with bpf_probe_read_kernel() or BPF_CORE_READ() if it is "
		"the kernel's, or with bpf_probe_read_user() if it is a process's"),
	PHRASE(NUMBER_FROM_COPY, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier: $source copied the "
		"pointer, not what it points to",
		"this $verb through it",
		"read through it with another bpf_probe_read_kernel() or bpf_probe_read_user(); "
		"BPF_CORE_READ(a, b, c) follows a chain of kernel pointers"),
	PHRASE(NUMBER_FROM_TASK, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier: bpf_get_current_task() "
		"returns no typed pointer",
		"this $verb through it",
		"read its fields with BPF_CORE_READ(), or call bpf_get_current_task_btf(), which "
		"came with Linux 5.11"),
	PHRASE(NUMBER_FROM_CALL, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier: that is what $source "
		"returns",
		"this $verb through it",
		"if it is an address in the kernel or a process, read through it with "
		"bpf_probe_read_kernel() or bpf_probe_read_user()"),
	PHRASE(NUMBER_FROM_MEMORY, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier: a pointer that is kept "
		"in a map, a global or a buffer loses its type",
		"this $verb through it",
		"for the program's own data keep an index or key in place of the pointer; read "
		"through an address in the kernel or a process with bpf_probe_read_kernel() or "
		"bpf_probe_read_user()"),
	PHRASE(NUMBER_FROM_KERNEL, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier: it was read from a field "
		"or argument that the verifier does not follow, such as a char * or a long",
		"this $verb through it",
		"copy what it points to with bpf_probe_read_kernel(), or with "
		"bpf_probe_read_user() if it is a process's"),
	PHRASE(NUMBER_FROM_FIELD, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier: in a program of type "
		"$type, the field of the context that it comes from is no pointer",
		"this $verb through it",
		"check that the section and the type of the program's argument belong together[: "
		"this type gets a struct $context]"),
	PHRASE(NUMBER_FROM_ARGUMENT, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier, which checks $function "
		"by its prototype alone",
		"this $verb through it",
		"declare the parameter as a pointer to the type that is accessed, or make the "
		"function static"),
	PHRASE(NUMBER_FROM_CALLBACK, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier: that is what the "
		"callback $function is given for this parameter",
		"this $verb through it",
		"give the helper the address of a variable on the stack for its callback, not "
		"NULL or a number"),
	PHRASE(NUMBER_FROM_ARITHMETIC, "pointer-arithmetic", MISTAKE,
		"[$value|the address] is only a number to the verifier: it was a pointer until "
		"it was narrowed, masked or combined with another",
		"this $verb through it",
		"keep it in a pointer or a long, and only add numbers to it"),
	PHRASE(NUMBER_FROM_SYMBOL, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier, as that of a ksym "
		"without a type is",
		"this $verb through it",
		"read from it with bpf_probe_read_kernel(), or declare the ksym with its type"),
	PHRASE(NUMBER_FIXED, "not-a-pointer", MISTAKE,
		"[$value|the address] is the constant $number, not a pointer to anything that "
		"the verifier knows",
		"this $verb through it",
		"read from a fixed address with bpf_probe_read_kernel() or bpf_probe_read_user()"),
	PHRASE(NUMBER_WRITTEN, "not-a-pointer", MISTAKE,
		"[$value|the address] is only a number to the verifier, so nothing can be stored "
		"through it",
		"this writes through it",
		"keep what the program changes in a variable or in a map's value"),
	PHRASE(NOT_MEMORY, "not-a-pointer", MISTAKE,
		"[$value|the pointer] is $got, which cannot be read or written directly",
		"this $verb through it",
		"[access the packet through data, and use $end only in comparisons|use it only "
		"as an argument of the helpers or kfuncs that take it]"),
	PHRASE(RELEASED, "use-after-release", MISTAKE,
		"[$value|the pointer] is no longer valid: [$voider has taken the program's "
		"reference to|the program no longer holds] what it points to",
		"[it is passed to $call here|it is used here]",
		"finish with it before [$voider at $noted|what it points to is released], and "
		"give it up only once on each path"),
	PHRASE(INSERTED, "use-after-release", MISTAKE,
		"the program no longer owns [$value|this object]: $voider has handed it to a "
		"list or tree",
		"it is passed to $call here",
		"insert or drop an object only once for each reference; bpf_refcount_acquire() "
		"gives another to one that has a bpf_refcount field"),
	PHRASE(ARGUMENT_RELEASED, "use-after-release", MISTAKE,
		"this reads an argument that came with a reference, which the program may have "
		"released or which only its main function can track",
		"it is read here",
		"read the argument once, in the program's main function, and use it only until "
		"it is released"),
	PHRASE(VOIDED_SLICE, "use-after-release", MISTAKE,
		"[$value|the pointer] is no longer valid: [$voider has voided the slice that "
		"$source returned|the dynptr that $source took it from has since been "
		"overwritten, or it or what it wraps has been released]",
		"it is used here",
		"finish with it before [$voider|that happens], or take it again if there still "
		"is a valid dynptr"),
	PHRASE(SLICE_OVERWRITTEN, "use-after-release", MISTAKE,
		"[$value|the pointer] is no longer valid: the dynptr that $source took it from "
		"has been overwritten",
		"it is used here",
		"leave the bytes of the dynptr alone for as long as a slice of it is in use"),
	PHRASE(VOIDED_BY_UNLOCK, "use-after-release", MISTAKE,
		"[$value|the pointer] was valid only until $voider",
		"[it is passed to $call here|it is used here]",
		"finish with it before $voider[ at $noted], or find it again while the lock is "
		"held"),
	PHRASE(PROTECTION_ENDED, "use-after-release", MISTAKE,
		"[$value|the pointer] was protected from being freed only until $voider",
		"[it is passed to $call here|it is used here]",
		"stay inside one bpf_rcu_read_lock() from where it is read to its last use"),
	PHRASE(POINTER_OPERATION, "pointer-arithmetic", MISTAKE,
		"[$operator is not allowed on a pointer|this operation is not allowed on a "
		"pointer][, and $value is one]",
		"it is applied here",
		"only add numbers to a pointer; compute on an offset, and add that at the end"),
	PHRASE(POINTER_OR, "pointer-arithmetic", COMPILER,
		"the compiler has turned an addition to an aligned pointer into a bitwise OR, "
		"which is not allowed on a pointer",
		"it happens here",
		"apply barrier_var() to the pointer before adding to it, or compile with a newer "
		"clang"),
	PHRASE(POINTER_NARROWED, "pointer-arithmetic", MISTAKE,
		"this computes with only 32 bits of [$value|a pointer]",
		"it happens here",
		"keep it in a pointer or a long, never an int or a __u32; read data and data_end "
		"as (void *)(long)ctx->data"),
	PHRASE(POINTER_END_MOVED, "pointer-arithmetic", MISTAKE,
		"nothing may be added to data_end or subtracted from it",
		"this computes with it",
		"add the length to the other side of the comparison, as in 'data + length > "
		"data_end', with both held in pointers"),
	PHRASE(POINTER_FIXED, "pointer-arithmetic", MISTAKE,
		"[$value|the pointer] is $got, to which nothing may be added",
		"this computes with it",
		"use the pointer as it is; to read a field, access it directly without taking "
		"its address"),
	PHRASE(POINTER_FAR, "pointer-arithmetic", MISTAKE,
		"this moves a pointer by [as much as $number|too much], which is beyond any "
		"object",
		"it happens here",
		"check the offset's sign and range before adding it"),
	PHRASE(POINTER_MIXED, "pointer-arithmetic", COMPILER,
		"one instruction accesses different kinds of memory on different paths",
		"the paths meet here",
		"read the value separately in each branch, and apply barrier_var() to it there "
		"so that the compiler does not merge them"),
	PHRASE(POINTER_PIECE, "pointer-arithmetic", MISTAKE,
		"only part of a pointer on the stack is read or written",
		"it happens here",
		"copy pointers whole, as 8 bytes; cast one to a long before taking it apart"),
	PHRASE(POINTER_ESCAPES, "pointer-arithmetic", MISTAKE,
		"a pointer to $function's own stack would outlive the function",
		"it escapes here",
		"let the caller own the variable, and pass its address in"),
	PHRASE(MISALIGNED, "misaligned", MISTAKE,
		"[$access|this access] of $size bytes is not aligned to its size",
		"this $verb them",
		"declare the variable with __attribute__((aligned($size))) and use an offset "
		"that is a multiple of $size, or copy the bytes one by one"),
	PHRASE(READ_ONLY, "read-only", MISTAKE,
		"[$access|the memory behind $value|this memory] is read-only for this program",
		"[$call may write to it|this writes to it]",
		"write to a copy, on the stack or in a writable map"),
	PHRASE(READ_ONLY_GLOBAL, "read-only", MISTAKE,
		"[$array|this variable] is in $map, which programs may only read",
		"[$call may write to it|this writes to it]",
		"declare it without const, or write to a copy"),
	PHRASE(READ_ONLY_LITERAL, "read-only", MISTAKE,
		"[$value|the pointer] points to a string literal, which programs may only read",
		"[$call may write to it|this writes to it]",
		"use an array of char in its place"),
	PHRASE(READ_ONLY_MAP, "read-only", MISTAKE,
		"programs may only read [$map|this map]",
		"[$call would change it|this writes to it]",
		"create the map without BPF_F_RDONLY_PROG, or leave the change to user space"),
	PHRASE(READ_ONLY_KERNEL, "read-only", MISTAKE,
		"[$access|what $value points to|this] is the kernel's memory, and the program "
		"may only read it here",
		"[$call may write to it|this writes to it]",
		"keep the value in a variable or a map, or change it through a helper or kfunc "
		"that is made for it[; $writers may write some fields, through a trusted pointer]"),
	PHRASE(READ_ONLY_SLICE, "read-only", MISTAKE,
		"[$value|the pointer] is from bpf_dynptr_slice(), which is for reading",
		"[$call may write to it|this writes to it]",
		"[use $instead|write to a copy; bpf_dynptr_slice_rdwr() would not let a program "
		"of this type write to a packet either]"),
	PHRASE(WRITE_ONLY_MAP, "read-only", MISTAKE,
		"programs may only write [$map|this map]",
		"this reads it",
		"create the map without BPF_F_WRONLY_PROG"),
	PHRASE(STRUCT_OVERRUN, "kernel-struct", MISTAKE,
		"[$access|this access] does not fit [the member $member of |]struct $struct",
		"[it is passed to $call here|it happens here]",
		"[keep the pointer and the size for $call within that|stay within one member "
		"that the struct declares; bpf_probe_read_kernel() can read across members]"),
	PHRASE(STRUCT_BEYOND, "kernel-struct", MISTAKE,
		"[$access|this access] goes beyond the end of struct $struct, which is all that "
		"the verifier knows to be there",
		"it happens here",
		"keep the access within the size of that struct; if it is part of a larger "
		"object of the kernel's, read that with BPF_CORE_READ() or "
		"bpf_probe_read_kernel()"),
	PHRASE(STRUCT_INDEXED, "kernel-struct", LIMIT,
		"a kernel struct may be accessed directly only at a constant offset, within the "
		"struct",
		"[$access is not|this is not]",
		"take the address, and read it with bpf_probe_read_kernel()"),
	PHRASE(SOCKET_NOT_FULL, "kernel-struct", MISTAKE,
		"[$access|this field] cannot be read through [$value|this pointer], which may "
		"not be to a full socket",
		"it is read here",
		"pass the pointer through bpf_sk_fullsock(), test the result against NULL, and "
		"read from that"),
	PHRASE(SOCKET_FIELD, "kernel-struct", MISTAKE,
		"[$access|this access] is not to one whole field that programs may read of this "
		"kind of socket",
		"it happens here",
		"read each field by itself, with its declared type"),
	PHRASE(STRUCT_OF_USER, "kernel-struct", MISTAKE,
		"[$value|the pointer] is an address in a process",
		"this $verb through it",
		"copy from it with bpf_probe_read_user()"),
	PHRASE(STRUCT_PER_CPU, "kernel-struct", MISTAKE,
		"[$value|the pointer] is the address of a per-CPU variable, not of one CPU's copy",
		"this $verb through it",
		"pass it through bpf_this_cpu_ptr() or bpf_per_cpu_ptr() first"),

	/* What was never set. */
	PHRASE(UNSET_VARIABLE, "uninitialised", MISTAKE,
		"[$value|a variable] is used without having been given a value on this path",
		"[it is argument $argument of $call|it is used here]",
		"initialise it where it is declared[, and pass $call all of its arguments]"),
	PHRASE(UNSET_RESULT, "uninitialised", MISTAKE,
		"the result of $source is used, but to the verifier that call returns nothing",
		"it is used here",
		"ignore the result, and return or use a value of the program's own"),
	PHRASE(UNSET_STACK, "uninitialised", MISTAKE,
		"byte $byte of [$array|a variable on the stack] has no value on this path",
		"[$call reads $size bytes of it|it is read here]",
		"clear all of it first with __builtin_memset(), which covers a struct's padding "
		"too"),
	PHRASE(UNSET_TRAP, "uninitialised", MISTAKE,
		"this path runs into a trap, which the compiler puts where behaviour is "
		"undefined, as for a variable without a value",
		"it ends here",
		"compile with -Wall, and initialise the variables or return the values that it "
		"warns of"),
	PHRASE(WRITTEN_TRAP, "invalid-code", MISTAKE,
		"the verifier can reach this trap, and accepts one only in code that cannot run",
		"it ends here",
		"return in its place, or put it behind a condition that the verifier knows to be "
		"false"),
	PHRASE(EXTRA_PARAMETER, "program-arguments", MISTAKE,
		"$function is declared with $count parameters, but a program is given only its "
		"context",
		"parameter $register is used here",
		"[declare it with $macro, which takes the arguments out of the context|give it "
		"one parameter, and read the rest from that]"),
	PHRASE(NO_SUCH_ARGUMENT, "program-arguments", MISTAKE,
		"the program reads an argument beyond the last that '$target' has",
		"it is read here",
		"declare the parameters as this kernel declares them; only fexit, fmod_ret and "
		"LSM programs get the result after them"),
	PHRASE(ARGUMENT_OF_MANY, "program-arguments", MISTAKE,
		"a program that attaches to many functions at once cannot read their arguments "
		"or their result from its context",
		"one of those is read here",
		"get an argument with bpf_get_func_arg(), and the result with bpf_get_func_ret()"),
	PHRASE(ARGUMENT_BY_VALUE, "program-arguments", LIMIT,
		"this kernel cannot give a program of type $type that argument of the function, "
		"because of its type",
		"it is read here",
		"leave the argument out, or use a kprobe"),
	PHRASE(RETURNS_VOID, "return-value", MISTAKE,
		"$function is declared void, but has to return a number",
		"it returns here",
		"declare it int, and return a value on every path"),
	PHRASE(RETURNS_NOTHING, "return-value", MISTAKE,
		"$function returns without a value on this path",
		"it returns here",
		"return a value on every path, and initialise the variable that is returned"),
	PHRASE(RETURNS_OUT_OF_RANGE, "return-value", MISTAKE,
		"[$call is given|$function returns] [$number|a number that may be out of range], "
		"but only $range is allowed here",
		"[it is passed to $call here|it returns here]",
		"[use $range in place of $number|make it $range on every path: use such "
		"constants, or compare a computed value with those bounds first|keep it in range]"),
	PHRASE(RETURNS_WRONG_POINTER, "return-value", MISTAKE,
		"$function returns [the number $number, which|a pointer that] its hook does not "
		"accept",
		"it returns here",
		"if the hook returns a pointer, return NULL or one of the declared type, "
		"unchanged and with its reference; otherwise return a number"),
	PHRASE(RETURNS_POINTER, "return-value", MISTAKE,
		"$function returns [$got|a pointer], but has to return a number",
		"it returns here",
		"return a number, and hand data over through a map or an argument"),

	/* The context. */
	PHRASE(CONTEXT_TYPE, "context-access", MISTAKE,
		"the program takes a struct $declared, but one of type $type is given [a struct "
		"$context|an array of arguments]",
		"this $verb at offset $offset of that",
		"[declare it with $macro, which takes the arguments out of the context|declare "
		"the parameter as that struct, or change the section]"),
	PHRASE(CONTEXT_FIELD, "context-access", MISTAKE,
		"this program, of type $type, may not read [$access|this part of its context] "
		"($size bytes at offset $offset)",
		"it is read here",
		"read only the fields that its type and hook offer, each whole and by itself"),
	PHRASE(CONTEXT_WRITE, "context-access", MISTAKE,
		"this program, of type $type, may not write [$access|this part of its context] "
		"($size bytes at offset $offset)",
		"it is written here",
		"change a copy, or use a helper that changes the field"),
	PHRASE(CONTEXT_NO_PACKET, "context-access", MISTAKE,
		"a program of type $type has no direct access to the packet",
		"this reads data or data_end",
		"copy from the packet with bpf_skb_load_bytes()"),
	PHRASE(CONTEXT_WIDTH, "context-access", MISTAKE,
		"[$access|this access] takes $size bytes at offset $offset of the context, which "
		"is not one whole field",
		"it happens here",
		"access each field by itself with its declared type; barrier_var() on the value "
		"keeps the compiler from narrowing or merging loads"),
	PHRASE(CONTEXT_HEADER, "context-access", MISTAKE,
		"the first 8 bytes of a tracepoint's record, its common fields, cannot be read",
		"this reads at offset $offset",
		"start the struct with 8 bytes of padding; bpf_get_current_pid_tgid() gives the "
		"PID"),
	PHRASE(CONSTANT_INTO_CONTEXT, "context-access", COMPILER,
		"this kernel cannot store a constant straight into the context, as code for "
		"-mcpu=v4 does",
		"it is stored here",
		"compile with -mcpu=v3"),
	PHRASE(CONTEXT_BEYOND, "context-access", MISTAKE,
		"[an access of $size bytes at offset $offset|this] may go beyond the $room bytes "
		"that a context can have",
		"[it is passed to $call here|it is accessed here]",
		"keep the offset and the size together within that"),
	PHRASE(CONTEXT_MOVED, "context-pointer", MISTAKE,
		"an offset was added to this pointer to the context, which [$call|this access] "
		"does not allow",
		"[that pointer is passed to $call|it is used here]",
		"[pass $call the context as the program got it, with nothing added|access the "
		"context only as ctx->field, never at a computed offset; if that is all that the "
		"source does, the compiler has merged two accesses, which barrier_var() on each "
		"value prevents]"),

	/* References. */
	PHRASE(LEAK, "reference-leak", MISTAKE,
		"[$value, from $source,|what $source acquires] is not released on every path",
		"it is acquired here",
		"[keep it in $keeper, and ][call $release or $instead|call $release|release it] "
		"on every path[ on which $result is not NULL], before [the call of $call|$owner "
		"returns|the program ends][; what $later acquires leaks too, and has to be "
		"released first]"),
	PHRASE(LEAK_OVERWRITTEN, "reference-leak", MISTAKE,
		"[$value, from $source,|the iterator from $source] is overwritten while it is "
		"live, so it can no longer be destroyed",
		"it is created here",
		"keep other data out of that variable, and call $release on every path"),
	PHRASE(LEAK_OF_EXCHANGED, "reference-leak", MISTAKE,
		"the kptr's old pointer, which $source returns[ in $value], is not released on "
		"every path",
		"it is returned here",
		"unless that result is NULL, [pass it to $release|release it with the function "
		"for its type] before [the call of $call|$owner returns|the program ends]"),
	PHRASE(LEAK_OF_DEPENDANT, "reference-leak", MISTAKE,
		"[$value, from $source,|what $source sets up] still depends on what [$call|a "
		"later call] releases",
		"it is set up here",
		"finish with it and with every pointer taken from it, then [call "
		"$release|release it], and only then [call $call|release what it depends on]"),
	PHRASE(LEAK_OF_ARGUMENT, "reference-leak", MISTAKE,
		"a reference that the program holds is not released on every path",
		"it is still held here",
		"release it on this path too; a program also owns the arguments that the kernel "
		"marks __ref"),
	PHRASE(NOT_OWNED, "not-acquired", MISTAKE,
		"$call gives up a reference, but the program holds none for [$value|its argument]",
		"it is passed here",
		"pass it only a pointer that was acquired, and only once"),
	PHRASE(ONLY_READ, "not-acquired", MISTAKE,
		"$call gives up a reference, but [$value|its argument] was only read from "
		"memory, which gives the program none",
		"it is passed here",
		"pass a pointer that the program owns, after testing it against NULL: one that a "
		"kfunc has acquired, or that bpf_kptr_xchg() has taken out of a __kptr field"),
	PHRASE(NOT_WHOLE, "argument-type", MISTAKE,
		"[$call needs|the verifier wants] a pointer to the start of its object, but "
		"[$value|this one] has an offset from there",
		"it is used here",
		"use the pointer to the whole object, with nothing added[; $finder gives it for "
		"a node of a list or tree]"),
	PHRASE(UNTRUSTED, "untrusted-pointer", MISTAKE,
		"$call needs a pointer that is sure to stay valid, and [$value|its argument] is "
		"not known to be",
		"it is passed here",
		"pass a trusted argument of the program, or a pointer that a kfunc has acquired "
		"for it; what is read out of another struct is seldom trusted, even if that "
		"struct is"),
	PHRASE(UNPROTECTED, "untrusted-pointer", MISTAKE,
		"$call needs a pointer that is sure to stay valid, and [$value|its argument] is "
		"not known to be",
		"it is passed here",
		"pass a trusted argument of the program or an acquired reference; a kptr, or one "
		"of the few fields that the kernel marks as safe under RCU, will do if it is "
		"read and used inside bpf_rcu_read_lock()"),
	PHRASE(UNTRUSTED_ARGUMENT, "untrusted-pointer", MISTAKE,
		"$call needs a pointer that is sure to stay valid, and the kernel does not "
		"promise that of [$value|this argument] on this hook",
		"it is passed here",
		"use a hook whose arguments are trusted, as those of tp_btf and most LSM hooks "
		"are, or pass a reference that was acquired"),
	PHRASE(UNTYPED, "untrusted-pointer", MISTAKE,
		"$call needs a typed kernel pointer, but [$value|its argument] is [$got|not one]",
		"it is passed here",
		"[get the task with $instead|pass a pointer that has that type from the kernel, "
		"such as an argument of a tp_btf or LSM program or the result of a helper or "
		"kfunc; a cast or bpf_probe_read_kernel() makes none]"),
	PHRASE(NEEDS_RCU, "critical-section", MISTAKE,
		"[$call|this] has to be inside an RCU read-side section[, and the last one ended "
		"at $noted]",
		"it is called here",
		"put bpf_rcu_read_lock() and bpf_rcu_read_unlock() around all of its use, from "
		"start to end"),
	PHRASE(ITERATOR_UNPROTECTED, "critical-section", MISTAKE,
		"the iterator that $call is given is no longer protected: the RCU read-side "
		"section in which it was created has ended[ at $noted]",
		"it is used here",
		"keep that section open from the iterator's creation to its last use; beginning "
		"another does not help"),

	/* Calls. */
	PHRASE(ARGUMENT_TYPE, "argument-type", MISTAKE,
		"[argument $argument|an argument] of [$call|the call][, $value,] is [$got|of the "
		"wrong kind][, but has to be $wanted]",
		"it is passed here",
		"[pass $wanted|pass what the function's prototype asks for]; a cast does not "
		"change what the verifier knows"),
	PHRASE(ARGUMENT_STRUCT, "argument-type", MISTAKE,
		"[argument $argument|an argument] of $call points into a struct $have, but has "
		"to point to a struct $need",
		"it is passed here",
		"pass a pointer to a struct $need; a cast does not change what the verifier "
		"knows of a pointer"),
	PHRASE(NUMBER_FOR_MEMORY, "argument-type", MISTAKE,
		"argument $argument of $call has to point to memory that the verifier knows, but "
		"[$value|this one] is only a number to it",
		"it is passed here",
		"[put the data for $reader in a variable and pass its address; if the number is "
		"an address in the kernel or a process, copy from it with "
		"bpf_probe_read_kernel() or bpf_probe_read_user() first|pass the address of a "
		"variable, or of a map's value, on every path that leads here]"),
	PHRASE(FOREIGN_MEMORY, "argument-type", MISTAKE,
		"$call does not take [$value|this] as the memory for argument $argument: it is "
		"$got",
		"it is passed here",
		"[give $unset a value if it has none, as the context may merely be what was left "
		"in its register; pass the address of a variable or of a map's value|copy the "
		"data to a local variable, and pass that variable's address to $reader|pass the "
		"address of a variable, or of a map's value, on every path that leads here]"),
	PHRASE(NOT_PER_CPU, "argument-type", MISTAKE,
		"$call needs a pointer to per-CPU data, but [$value|its argument] is [$got|not "
		"one]",
		"it is passed here",
		"pass the address of a per-CPU ksym, or what a __percpu or __percpu_kptr field "
		"holds; other pointers need no such call"),
	PHRASE(NOT_A_MAP, "argument-type", MISTAKE,
		"argument $argument of $call has to be a map, but [$value|this one] is "
		"[$got|something else]",
		"it is passed here",
		"pass the address of a map that is declared with SEC(\".maps\"), or what a "
		"lookup in a map of maps returned"),
	PHRASE(NOT_THE_CONTEXT, "argument-type", MISTAKE,
		"[argument $argument|an argument] of $call has to be the program's context, but "
		"[$value|this one] is [$got|something else]",
		"it is passed here",
		"pass the program's own first parameter unchanged, which BPF_PROG() and "
		"BPF_KPROBE() call 'ctx'"),
	PHRASE(NOT_RESERVED, "not-acquired", MISTAKE,
		"$call needs what bpf_ringbuf_reserve() returned, but [$value|its argument] is "
		"$got",
		"it is passed here",
		"pass the reserved pointer; a reservation in a dynptr goes to the function's "
		"_dynptr form, and other memory to bpf_ringbuf_output()"),
	PHRASE(NOT_CONSTANT, "constant-needed", MISTAKE,
		"[argument $argument|an argument] of $call[, $value,] has to be a constant",
		"it varies here",
		"pass a constant, such as the largest size that can be needed"),
	PHRASE(NOT_A_STRING, "constant-needed", MISTAKE,
		"[argument $argument|an argument] of $call[, $value,] has to be a constant "
		"string with a terminator",
		"it is passed here",
		"pass a string literal, or a 'static const char' array"),
	PHRASE(BAD_FORMAT, "constant-needed", MISTAKE,
		"the kernel does not accept this format string for $call",
		"it is passed here",
		"use only conversions such as %d, %u, %x, %s and %p, with l or ll, and pass one "
		"argument for each"),
	PHRASE(WRONG_MAP_TYPE, "map-type", MISTAKE,
		"$call does not work on [$map|this map][, whose type is $kind]",
		"it is passed here",
		"[declare the map as $suitable, or use the helpers of its own type|use the "
		"helpers that are made for this type of map]"),
	PHRASE(MAP_NOT_ALLOWED, "map-type", MISTAKE,
		"this program, of type $type, may not use one of its maps as that is declared",
		"",
		"keep what the verifier names out of the maps that this program uses, or use "
		"another type of program"),
	PHRASE(HELPER_BARRED, "helper-not-allowed", MISTAKE,
		"this kernel does not let a program of type $type call $call",
		"it is called here",
		"[use $instead|call it from a type of program that may, such as $callers|do "
		"without it, or move the call to a type of program that may make it]"),
	PHRASE(HELPER_BARRED_HERE, "helper-not-allowed", MISTAKE,
		"$call may be called only from [$hooks|programs on certain hooks], and this "
		"program is not among them",
		"it is called here",
		"move the call to such a program, or do without it"),
	PHRASE(SOCKMAP_BARRED, "helper-not-allowed", MISTAKE,
		"a program of type $type may not change a map of sockets with $call",
		"it is called here",
		"[add the socket with $adder, or change the map from user space|change the map "
		"from user space, or from a type of program that may]"),
	PHRASE(KFUNC_BARRED, "helper-not-allowed", MISTAKE,
		"this kernel does not offer $call as a kfunc to this program, of type $type",
		"it is called here",
		"use a type of program and a hook for which the kernel registers it; if this is "
		"meant to be one, it takes a newer kernel or one that is built with other options"),
	PHRASE(HELPER_DISTRUSTED, "privileges", SETUP,
		"a program of type $type may not call $call, at least without privileges, and "
		"$obstacle",
		"it is called here",
		"$remedy"),
	PHRASE(HELPER_LOCKED_DOWN, "privileges", SETUP,
		"the kernel is locked down, which takes $call away",
		"it is called here",
		"boot with lockdown=integrity or without lockdown"),
	PHRASE(HELPER_OVERRIDE, "helper-not-allowed", MISTAKE,
		"$call is only for kprobes, on a kernel with CONFIG_BPF_KPROBE_OVERRIDE",
		"it is called here",
		"use such a kernel and a kprobe, or return the error from an fmod_ret or LSM "
		"program"),
	PHRASE(HELPER_WRITES_USER, "helper-not-allowed", MISTAKE,
		"$call is only for a tracing program that is loaded with CAP_SYS_ADMIN, on a "
		"kernel without lockdown",
		"it is called here",
		"meet all three conditions, or do without it"),
	PHRASE(SLEEPS, "sleepable", MISTAKE,
		"[$call|this] may sleep, and the program is not sleepable",
		"it is called here",
		"[name the section SEC(\"$section\"), if its hook may sleep|use $instead, as "
		"this kernel lets no program of this type sleep|move the call to a type of "
		"program that can sleep, such as uprobe.s, fentry.s, lsm.s or syscall]"),
	PHRASE(SLEEPS_IN_CALLBACK, "sleepable", MISTAKE,
		"[$call|this] may sleep, and $function runs where that is not allowed",
		"it is called here",
		"make the call from the main function of a sleepable program, or from the "
		"callback of a bpf_wq"),
	PHRASE(SLEEPS_IN_SECTION, "critical-section", MISTAKE,
		"[$call|this] may sleep, which is not allowed [after $opener|inside a critical "
		"section]",
		"it is called here",
		"make the call before the section begins, or after [$closer|it ends]"),
	PHRASE(CANNOT_SLEEP, "sleepable", MISTAKE,
		"the program is sleepable, but this kernel does not let [a program on "
		"'$target'|one of its type] sleep",
		"",
		"drop the \".s\" from the name of its section, and any call that sleeps"),
	PHRASE(NO_LICENSE, "license", MISTAKE,
		"[$call|the program] needs a GPL-compatible license, and the object has none",
		"it is needed here",
		"add char LICENSE[] SEC(\"license\") = \"GPL\";"),
	PHRASE(WRONG_LICENSE, "license", MISTAKE,
		"[$call|the program] needs a GPL-compatible license, and the kernel does not "
		"count \"$license\" as one",
		"it is needed here",
		"if the code's terms allow, use \"GPL\", \"GPL v2\", \"Dual BSD/GPL\", \"Dual "
		"MIT/GPL\" or \"Dual MPL/GPL\" in SEC(\"license\")"),
	PHRASE(DISTRUSTED, "privileges", SETUP,
		"the verifier allows [$call|this] only with privileges, and $obstacle",
		"it happens here",
		"$remedy"),
	PHRASE(GLOBAL_PROTOTYPE, "global-function", MISTAKE,
		"[$target()|$call|a function] is global, so it is verified by its prototype "
		"alone, and this kernel does not accept the types or tags in that",
		"[$call is called here]",
		"give it only numbers, the context and pointers to plain data as parameters, and "
		"return an int; unless it has to be global, making it static will do"),
	PHRASE(GLOBAL_RESULT, "global-function", MISTAKE,
		"$target() is global, and this kernel does not accept the type that it returns",
		"[$call is called here]",
		"declare it to return an int"),
	PHRASE(GLOBAL_TAGS, "global-function", MISTAKE,
		"a parameter of [$call|a global function] has __arg_untrusted together with "
		"another tag",
		"[$call is called here]",
		"give that parameter either __arg_untrusted alone or only the other tags"),
	PHRASE(GLOBAL_NO_MATCH, "global-function", MISTAKE,
		"a parameter of [$call|a global function] is tagged as a pointer to the kernel's "
		"'$struct', but the kernel's BTF has no such type",
		"[$call is called here]",
		"declare the parameter with a type that the kernel has, or drop its tag if it "
		"points to the program's own data"),
	PHRASE(GLOBAL_INCOMPLETE, "global-function", MISTAKE,
		"a parameter of [$call|a global function] points to '$struct', which is declared "
		"but not defined, so the verifier does not know its size",
		"[$call is called here]",
		"define that type before the function, or make the function static"),
	PHRASE(GLOBAL_HUGE, "global-function", MISTAKE,
		"a parameter of [$call|a global function] points to a type of $size bytes, which "
		"is more than the verifier allows",
		"[$call is called here]",
		"declare the parameter with the type that it is really given"),
	PHRASE(GLOBAL_ARGUMENT, "global-function", MISTAKE,
		"$call is global, and [argument $argument|an argument][, $value,] is [$got, "
		"which is |]not what its prototype promises",
		"it is called here",
		"[pass the address of $memory that is as large as the type that the parameter "
		"points to|the parameter is tagged $tag, so pass a trusted argument of the "
		"program or an acquired reference, or change the tag|pass what the parameter's "
		"type and tags say]"),
	PHRASE(GLOBAL_SHORT, "global-function", MISTAKE,
		"$call is global, so it may access all $size bytes of the type that its "
		"parameter points to, but [$value|the argument] does not have that many",
		"it is called here",
		"pass the address of a whole object of that type"),
	PHRASE(GLOBAL_WRITES, "global-function", MISTAKE,
		"$call is global, so the verifier takes it to write through its pointers, and "
		"one of them points to read-only memory",
		"it is called here",
		"pass the address of a copy, or make the function static if it only reads"),
	PHRASE(GLOBAL_PACKET, "global-function", MISTAKE,
		"[$value|an argument] points into the packet, and the global function $call may "
		"move the packet while it holds that pointer",
		"it is called here",
		"pass a copy of the bytes, or let the function take its pointer from the context "
		"after moving the packet"),
	PHRASE(BAD_CALLBACK, "callback", MISTAKE,
		"[$call|the helper] needs a static function as its callback",
		"it is passed here",
		"declare the callback static, and pass its name"),
	PHRASE(NOT_IN_CALLBACK, "callback", MISTAKE,
		"[$call|what the verifier names] is not allowed in the callback that compares "
		"the nodes of a tree",
		"it is called here",
		"only compare the two nodes there; anything else belongs in the code that calls "
		"bpf_rbtree_add()"),
	PHRASE(LEGACY_LOAD_IN_CALLBACK, "callback", MISTAKE,
		"a legacy load from the packet (BPF_LD_ABS or BPF_LD_IND) can be reached from a "
		"callback, where it is not allowed",
		"it is made here",
		"read the packet with bpf_skb_load_bytes(), or before the callback runs"),
	PHRASE(TAIL_CALL, "tail-call", LIMIT,
		"this kernel does not allow a tail call from here",
		"",
		"make the tail call from the program's main function, and make the functions "
		"that it calls __always_inline"),
	PHRASE(TAIL_CALL_IN_CALLBACK, "tail-call", MISTAKE,
		"a tail call can be reached from a callback, where it is not allowed",
		"it is made here",
		"record the outcome in the callback, and make the tail call after the callback "
		"has returned"),
	PHRASE(TAIL_CALL_WITH_REFERENCE, "tail-call", MISTAKE,
		"the program owns a reference through one of its arguments, so it may not make a "
		"tail call",
		"it is made here",
		"call the other code as a function instead"),
	PHRASE(TAIL_CALL_STACK, "tail-call", LIMIT,
		"the callers of a function that makes a tail call may use 256 bytes of stack, "
		"and these use $size",
		"",
		"make the tail call from the program's main function, or move large variables to "
		"a per-CPU array"),

	/* Locks and critical sections. */
	PHRASE(CALL_UNDER_LOCK, "locking", MISTAKE,
		"[$call|this] is not allowed while a spin lock is held",
		"it is called here",
		"move it before the lock is taken, or after it is released"),
	PHRASE(LOCK_KEPT, "locking", MISTAKE,
		"the program can end with a spin lock held",
		"it ends here",
		"unlock on this path too"),
	PHRASE(LOCK_TWICE, "locking", MISTAKE,
		"a lock is taken while [the one from $noted|another] is still held",
		"it is taken here",
		"release the first before taking this one"),
	PHRASE(UNLOCK_UNHELD, "locking", MISTAKE,
		"this releases a lock, but none is held on this path",
		"it is released here",
		"unlock only on the paths that have taken the lock, and only once"),
	PHRASE(UNLOCK_OTHER, "locking", MISTAKE,
		"this releases another lock than the one that was taken last, as far as the "
		"verifier can tell",
		"it is released here",
		"unlock through the very pointer that was locked, without looking it up again, "
		"and in the reverse order of locking"),
	PHRASE(UNLOCK_KIND, "locking", MISTAKE,
		"[$call|this call] cannot release a lock that [$opener|another kind of call] has "
		"taken",
		"it is called here",
		"release that lock with [$closer|the call that pairs with it][, and restore a "
		"state of interrupts that was saved apart from it with $restorer]"),
	PHRASE(RESTORED_UNDER_LOCK, "locking", MISTAKE,
		"$call is not allowed while a spin lock is held, and the state that it is given "
		"belongs to that lock",
		"it is called here",
		"drop this call: bpf_res_spin_unlock_irqrestore() restores the state, when it is "
		"given the same variable"),
	PHRASE(LOCK_NEEDED, "locking", MISTAKE,
		"$call needs the spin lock that lies beside the list or tree, and that lock is "
		"not held",
		"it is called here",
		"take the lock of the same map value or object around the call, through the same "
		"pointer"),
	PHRASE(LOCK_ENDED, "locking", MISTAKE,
		"$call needs the spin lock, and a node that is valid only under it, but $voider "
		"has released the lock",
		"it is called here",
		"move the call before that $voider"),
	PHRASE(SECTION_OPEN, "critical-section", MISTAKE,
		"[$call is not allowed|the program cannot end] inside the section that "
		"[$opener|an earlier call] began",
		"it happens here",
		"[move the call of $call out of that section|call $closer first, on every path, "
		"once for each of the $depth sections that are open|call $closer first, on every "
		"path|end the section first, on every path][, or make $global static]"),
	PHRASE(SECTION_UNOPENED, "critical-section", MISTAKE,
		"$call ends a section that has not begun on this path",
		"it is called here",
		"pair each call with one that begins the section, on every path"),
	PHRASE(IRQ_FLAG, "critical-section", MISTAKE,
		"the argument[ $value] of $call is in the wrong state for that call",
		"it is passed here",
		"save into an unused variable on the stack, leave that untouched, and restore "
		"from it with the matching call, in the reverse order of saving"),
	PHRASE(IRQ_SAVED, "critical-section", MISTAKE,
		"$call needs an unused variable, but [$value|its argument] still holds a saved "
		"state or something else that the kernel tracks",
		"it is passed here",
		"save each state of interrupts in a variable of its own"),
	PHRASE(IRQ_UNSAVED, "critical-section", MISTAKE,
		"the argument[ $value] of $call holds no saved state of interrupts: none was "
		"saved there, or it has been overwritten or restored already",
		"it is passed here",
		"restore once, from the variable that the state was saved in, and do not write "
		"to that in between"),
	PHRASE(IRQ_OVERWRITTEN, "critical-section", MISTAKE,
		"the argument[ $value] of $call no longer holds a saved state of interrupts: the "
		"program has written to it",
		"it is passed here",
		"do not write to the variable between saving and restoring"),
	PHRASE(IRQ_PLACE, "critical-section", MISTAKE,
		"$call needs the address of a variable on the stack, and [$value|its argument] "
		"is not that",
		"it is passed here",
		"keep the state of interrupts in a local unsigned long"),
	PHRASE(IRQ_ORDER, "critical-section", MISTAKE,
		"$call restores a state of interrupts that is not the one saved last",
		"it is called here",
		"restore in the reverse order of saving"),

	/* Objects that the kernel manages. */
	PHRASE(DYNPTR_UNSET, "dynptr", MISTAKE,
		"the argument[ $value] of $call is not a valid dynptr here: it was never set up "
		"or has been overwritten, or it, a clone or what it wraps has been released",
		"it is passed here",
		"use it only after the call that sets it up and before any such release, and "
		"neither copy it nor write to it"),
	PHRASE(DYNPTR_NEVER_SET, "dynptr", MISTAKE,
		"the argument[ $value] of $call is not a valid dynptr: no call has set it up on "
		"this path",
		"it is passed here",
		"first set it up with [$maker|a call such as bpf_dynptr_from_mem() or "
		"bpf_ringbuf_reserve_dynptr()]"),
	PHRASE(DYNPTR_RELEASED, "dynptr", MISTAKE,
		"the argument[ $value] of $call is not a valid dynptr here, after $voider has "
		"released it or a clone of it",
		"it is passed here",
		"finish with a dynptr and its clones before releasing any of them, and release "
		"only once"),
	PHRASE(STATE_OVERWRITTEN, "dynptr", MISTAKE,
		"the argument[ $value] of $call no longer holds what a call had put there: the "
		"program has written to its bytes",
		"it is passed here",
		"leave those bytes to the helpers and kfuncs that are made for them"),
	PHRASE(DYNPTR_OVERWRITTEN, "dynptr", MISTAKE,
		"this overwrites a dynptr that still holds a reference",
		"it is overwritten here",
		"submit, discard or release the dynptr first, or use another variable"),
	PHRASE(DYNPTR_ABANDONED, "dynptr", MISTAKE,
		"$function returns while a dynptr on its stack still holds a reference",
		"it returns here",
		"submit, discard or release the dynptr on every path, before the function returns"),
	PHRASE(DYNPTR_AS_BUFFER, "dynptr", MISTAKE,
		"$call would write over the bytes of a dynptr",
		"it is called here",
		"give it a buffer and a size that do not reach into the dynptr"),
	PHRASE(DYNPTR_PLACE, "dynptr", MISTAKE,
		"$call needs the address of a whole struct bpf_dynptr on the stack, and "
		"[$value|its argument] is not that",
		"it is passed here",
		"declare the dynptr as a local variable, and pass its address unchanged"),
	PHRASE(DYNPTR_BORROWED, "dynptr", MISTAKE,
		"$call may not set up or release a dynptr that was only passed to this function",
		"it is passed here",
		"leave that to the dynptr's owner, and use a local one here"),
	PHRASE(DYNPTR_KIND, "dynptr", MISTAKE,
		"$call [takes only a dynptr of the kind '$kind', and this is another|does not "
		"take this kind of dynptr]",
		"it is passed here",
		"[call it only on a dynptr from $maker|call it only on a dynptr of that kind]"),
	PHRASE(DYNPTR_MEMORY, "dynptr", MISTAKE,
		"bpf_dynptr_from_mem() cannot wrap [$value|this memory], which is $got",
		"it is passed here",
		"pass a global variable or a map's value"),
	PHRASE(OPAQUE_READ, "dynptr", MISTAKE,
		"this reads bytes of [$array|a variable] that $source has set up, and that only "
		"the kernel may look into",
		"[$call would read them|they are read here]",
		"use what $source has set up only through its own helpers and kfuncs, and keep "
		"that out of what is copied"),
	PHRASE(ITERATOR_UNSET, "iterator", MISTAKE,
		"the argument[ $value] of $call is not a live iterator of that kind: it was "
		"never created, or has been destroyed or overwritten",
		"it is passed here",
		"create it with the matching _new() first, leave its bytes alone, and destroy it "
		"once, after its last use"),
	PHRASE(ITERATOR_DESTROYED, "iterator", MISTAKE,
		"the argument[ $value] of $call is an iterator that $voider has destroyed",
		"it is passed here",
		"destroy the iterator once, after its last use"),
	PHRASE(ITERATOR_NEVER_SET, "iterator", MISTAKE,
		"the argument[ $value] of $call is not a live iterator: no call has created it "
		"on this path",
		"it is passed here",
		"create it with the matching _new() first"),
	PHRASE(ITERATOR_LIVE, "iterator", MISTAKE,
		"$call needs an unused iterator variable, and [$value|its argument] is not one",
		"it is passed here",
		"destroy the iterator before creating it again, or use another variable"),
	PHRASE(ITERATOR_PLACE, "iterator", MISTAKE,
		"$call needs the address of an iterator on the stack, and [$value|its argument] "
		"is not that",
		"it is passed here",
		"declare the iterator as a local variable, and pass its address unchanged"),
	PHRASE(FIELD_TOUCHED, "special-field", MISTAKE,
		"this access overlaps a field that the kernel manages[ ($field)]",
		"[$call may access it|it happens here]",
		"[give $call only memory that lies clear of that field|access the other members "
		"one by one, and leave that field out]"),
	PHRASE(FIELD_MISSED, "special-field", MISTAKE,
		"$call needs the address of a field in a map's value[ or an $other object], and "
		"[$value|its argument] points elsewhere",
		"it is passed here",
		"pass the address of a field that lies in a map's value[ or in an $other object]"),
	PHRASE(FIELD_VARIES, "special-field", MISTAKE,
		"$call needs the $field at a constant offset, and the offset of [$value|its "
		"argument] varies",
		"it is passed here",
		"pass the field's address with no variable index or offset"),
	PHRASE(FIELD_OFFSET, "special-field", MISTAKE,
		"$call is given offset $offset of the value, [but the $field is at offset "
		"$first|where there is no $field]",
		"it is passed here",
		"pass the address of [the $field itself, at offset $first|a member that is "
		"declared as a $field], with nothing added"),
	PHRASE(FIELD_ABSENT, "special-field", MISTAKE,
		"$call needs a $field, and the kernel finds none that it can use in what "
		"[$value|its argument] points into",
		"it is passed here",
		"pass the address of a $field that the type of the value or object declares; if "
		"it is one, that type breaks a rule for special fields, as by having too many"),
	PHRASE(FIELD_UNTYPED, "special-field", MISTAKE,
		"$call needs a $field, and the kernel was not told the type of the map's values",
		"it is passed here",
		"declare the map with __type(key, ...) and __type(value, ...), and compile with "
		"-g"),
	PHRASE(FIELD_OTHER_MAP, "special-field", MISTAKE,
		"the map that is passed to $call is not the one that holds the field",
		"it is passed here",
		"pass the map in which the value was looked up"),
	PHRASE(FIELD_NOT_ALLOWED, "special-field", MISTAKE,
		"a program of type $type may not use [$map, whose values hold|a map that holds] "
		"a $field",
		"the map is used here",
		"keep what this program needs in a map without that field; atomic operations or "
		"a per-CPU map can take the place of a lock"),
	PHRASE(KPTR_ACCESS, "special-field", MISTAKE,
		"a kptr may only be loaded or stored whole, as 8 bytes at a constant offset, and "
		"set to NULL or a pointer",
		"it is accessed here",
		"access the field itself, by its name, and store no number but 0 in it"),
	PHRASE(KPTR_STORE, "special-field", MISTAKE,
		"a kptr that holds a reference cannot be assigned to",
		"it is assigned here",
		"use bpf_kptr_xchg() with NULL or an object of the kptr's type that the program "
		"owns, and release what that returns"),
	PHRASE(KPTR_UNREFERENCED, "special-field", MISTAKE,
		"$call works only on a kptr that holds a reference, and [$value|its argument] is "
		"the address of a __kptr_untrusted",
		"it is passed here",
		"read and assign the field directly, or declare it __kptr if it is to hold a "
		"reference"),
	PHRASE(UPTR_STORE, "special-field", MISTAKE,
		"a uptr cannot be assigned to by a program",
		"it is assigned here",
		"set it from user space, by updating the map"),
	PHRASE(KPTR_TYPE, "special-field", MISTAKE,
		"the pointer[ $value] [points into a struct $have, but the kptr is declared to "
		"hold a struct $need|does not match the declaration of the kptr, in its type, "
		"its offset or its kind]",
		"it is stored here",
		"make the two agree: store a pointer to the start of [a struct $need|an object "
		"of the declared type and kind] that was obtained as such, or change the "
		"declaration; a __percpu_kptr holds only per-CPU objects, and a __kptr only "
		"others"),
	PHRASE(NODE_MISMATCH, "collection", MISTAKE,
		"$call is not given the head or the node that the declarations name",
		"it is passed here",
		"pass the address of the list's or tree's own field, and of the member that its "
		"__contains() names, with no variable offset"),
	PHRASE(NODE_NOT_OWNED, "collection", MISTAKE,
		"$call needs an object that the program has allocated and still owns, and "
		"[$value|its argument] is not one",
		"it is passed here",
		"pass what bpf_obj_new(), bpf_refcount_acquire() or a removal returned, before "
		"it is inserted or dropped"),
	PHRASE(NODE_BORROWED, "collection", MISTAKE,
		"the callback only borrows the nodes that it compares, and $call needs one that "
		"the program owns",
		"it is passed here",
		"only compare the two nodes there; anything else belongs in the code that calls "
		"bpf_rbtree_add()"),
	PHRASE(NODE_NOT_LIVE, "collection", MISTAKE,
		"$call needs an object from bpf_obj_new() that is sure to be alive, and "
		"[$value|its argument] is not known to be one",
		"it is passed here",
		"pass one that the program owns, or one that is in a list or tree whose lock is "
		"held"),
	PHRASE(NODE_NOT_LINKED, "collection", MISTAKE,
		"$call does not take [$value|its argument], as the verifier cannot tie that node "
		"to the collection",
		"it is passed here",
		"find the node, as with bpf_rbtree_first(), under the same hold of the lock"),
	PHRASE(OBJECT_TYPE, "collection", MISTAKE,
		"$call does not take this type of object",
		"it is called here",
		"use a struct that meets the rule which the verifier names, and the matching "
		"functions to allocate and drop it"),
	PHRASE(OBJECT_DROP, "collection", MISTAKE,
		"$call does not go with the function that allocated [$value|this object]",
		"it is passed here",
		"drop an object from bpf_obj_new() with bpf_obj_drop(), and one from "
		"bpf_percpu_obj_new() with bpf_percpu_obj_drop()"),
	PHRASE(OBJECT_IN_NMI, "collection", MISTAKE,
		"a tracing program may run in an NMI, so it may not call $call on an object that "
		"holds a kptr, or a part of a list or tree",
		"it is called here",
		"allocate and drop such objects in another type of program, or use a struct "
		"without those fields"),
	PHRASE(OBJECT_PER_CPU, "collection", MISTAKE,
		"$call does not take this type of object",
		"it is called here",
		"use a struct of at most 512 bytes that holds only numbers: no pointer, lock, "
		"list or tree"),
	PHRASE(EXCEPTION_CALLBACK, "exception", MISTAKE,
		"the exception callback is not declared or used as the kernel requires",
		"",
		"tag the program with one global function that takes one integer and returns an "
		"int, and never call that directly"),
	PHRASE(EXCEPTION_CALLED, "exception", MISTAKE,
		"the program calls its exception callback, which only the kernel may do",
		"it is called here",
		"move what both need into another function, and call that"),
	PHRASE(EXCEPTION_IN_CALLBACK, "exception", MISTAKE,
		"bpf_throw() can be reached from a callback, where it is not allowed",
		"it is called here",
		"let the callback return in place of throwing"),
	PHRASE(NO_ARENA, "map-type", MISTAKE,
		"the program uses arena pointers, but refers to no arena",
		"one is used here",
		"refer to the arena's map in the program, or to a global variable in it"),

	/* Limits. */
	PHRASE(STACK_FRAME, "stack-limit", LIMIT,
		"[$function|the program] uses [$size bytes of|too much] stack, and the limit is "
		"512",
		"it is used here",
		"move [$array|large variables] to a per-CPU array"),
	PHRASE(STACK_CHAIN, "stack-limit", LIMIT,
		"a chain of $count functions uses $size bytes of stack once the kernel has "
		"rounded each frame up, and the limit for all of them together is 512",
		"the chain starts here",
		"move large variables to a per-CPU array, or shorten the chain"),
	PHRASE(CALLS_DEEP, "call-depth", LIMIT,
		"calls nest deeper than this kernel allows",
		"this call is one too many",
		"make some of the functions __always_inline"),
	PHRASE(RECURSION, "call-depth", LIMIT,
		"[$call|a function] is called recursively, which BPF does not allow",
		"it is called here",
		"turn the recursion into a loop with a constant bound"),
	PHRASE(LOOP_ENDLESS, "infinite-loop", MISTAKE,
		"the verifier cannot show that this loop ends: it comes round with nothing "
		"changed that the verifier can see",
		"this is the loop",
		"count the passes in a local variable and stop at a constant[, or use $looper]"),
	PHRASE(LOOP_FORBIDDEN, "infinite-loop", LIMIT,
		"the verifier does not accept the jump back that this loop or call makes",
		"it jumps here",
		"write it as a plain for loop with a constant bound, or unroll it with #pragma "
		"unroll"),
	PHRASE(LOOP_LONG, "too-complex", LIMIT,
		"this loop uses up the verifier's budget: it is followed pass by pass, and had "
		"made $passes[ when $processed instructions were spent]",
		"this is the loop",
		"give it a smaller constant bound[, or use $looper, whose body is verified once]"),
	PHRASE(LOOP_BRANCHY, "too-complex", LIMIT,
		"the verifier gave up[ after $processed instructions]: branches in this loop "
		"multiply the paths, and the last path alone took $branches of them in $passes "
		"passes",
		"this is the loop",
		"lower its bound, or move its body into a global function[ or $looper], so that "
		"it is verified once"),
	PHRASE(LOOP_DIVERGES, "too-complex", LIMIT,
		"the verifier never sees this loop's state repeat, so it follows it pass by pass "
		"($passes so far): a variable whose exact value it tracks changes on each",
		"this is the loop",
		"start such a counter from a global variable that holds 0, so that the verifier "
		"knows only its range, and check that range where it is used"),
	PHRASE(TOO_MANY_PATHS, "too-complex", LIMIT,
		"the verifier gave up[ after $processed instructions]: there are too many paths, "
		"and the last one lay mostly in $function",
		"it gave up here",
		"move parts into global functions, which are verified once each, or split the "
		"program with tail calls"),
	PHRASE(TOO_MANY_THINGS, "too-complex", LIMIT,
		"the program uses more maps, functions or kfuncs than the kernel allows in one",
		"",
		"split it with tail calls, or merge some of them"),
	PHRASE(BAD_CODE, "invalid-code", COMPILER,
		"the kernel does not take these instructions for a well-formed program",
		"it stopped here",
		"compile with -O2 and -Wall, and look for undefined behaviour, such as a missing "
		"return, and at any inline assembly"),
	PHRASE(ATOMIC_PLACE, "argument-type", MISTAKE,
		"an atomic operation is not allowed on [$value|this memory], which is $got",
		"it is applied here",
		"use a plain load and store, or keep the counter in a map"),
	PHRASE(BAD_TARGET, "attach-target", MISTAKE,
		"this kernel does not let a program of this kind attach to [$section|its target]",
		"",
		"choose another function or hook[, or use $instead][; if it only may not sleep "
		"there, drop the \"$suffix\" from the section]"),

	/* Kernels that are too old. */
	PHRASE(HELPER_MISSING, "missing-helper", KERNEL,
		"$kernel lacks $name()[, which came with Linux $since]",
		"it is called here",
		"use a newer kernel, or [$instead|guard the call with "
		"bpf_core_enum_value_exists(enum bpf_func_id, $enumerator)]"),
	PHRASE(CALLBACK_MISSING, "missing-helper", KERNEL,
		"$kernel lacks $name()[, which came with Linux $since], and rejects a callback "
		"even in code that cannot run",
		"it is called here",
		"use a newer kernel, or keep a version of the program without the callback and "
		"load only that one there"),
	PHRASE(INSTRUCTION_MISSING, "missing-instruction", KERNEL,
		"$kernel lacks $name, which came with Linux $since",
		"it is needed here",
		"use a newer kernel[, or $instead]"),
	PHRASE(MAP_TYPE_MISSING, "missing-map-type", KERNEL,
		"$kernel lacks the map type $name[, which came with Linux $since][, for $map]",
		"the map is used here",
		"use a newer kernel or another type, or switch the map off there with "
		"bpf_map__set_autocreate()"),
	PHRASE(MAP_FLAG_MISSING, "missing-map-type", KERNEL,
		"$kernel lacks $name[, which came with Linux $since][, for $map]",
		"the map is used here",
		"use a newer kernel, or clear the flag there with bpf_map__set_map_flags()"),
	PHRASE(PROGRAM_TYPE_MISSING, "missing-program-type", KERNEL,
		"$kernel lacks $name[, which came with Linux $since]",
		"the program starts here",
		"use a newer kernel, or switch the program off there with "
		"bpf_program__set_autoload()"),
	PHRASE(UNKNOWN, "unknown", UNKNOWN,
		"the verifier rejects the program, for a cause that Graft does not know",
		"it stopped here",
		"[the kernel suggests: $suggestion]"),
};

const char *const note_phrases[NOTE_COUNT] = {
	[NOTE_LOOKUP] = "$source returns NULL if [$map|the map] has no such key",
	[NOTE_ARRAY_LOOKUP] = "$source returns NULL for an index beyond $map, which the verifier does not rule out",
	[NOTE_MAY_RETURN_NULL] = "$source may return NULL",
	[NOTE_COMES_FROM] = "[$subject|it] comes from here",
	[NOTE_FILLED] = "$source may have written [$subject|it]",
	[NOTE_CALLBACK_OPTIONAL] = "the verifier allows for the callback of $source never running, as on this path",
	[NOTE_CALLBACK_RAN] = "on this path the callback of $source has run, and may have changed it",
	[NOTE_FOUND_NULL] = "on this path, this test found it to be NULL",
	[NOTE_TESTED_OTHER] = "this tests [$subject, from the earlier call|the earlier one]",
	[NOTE_CHECK_COVERS] = "this check covers $amount bytes",
	[NOTE_CHECK_FAILED] = "on this path, this check found the packet too short",
	[NOTE_CHECK_OF_LENGTH] = "this tests a length, not a pointer",
	[NOTE_CHECK_IS_HERE] = "this is the check",
	[NOTE_CHECK_OF_OTHER_READ] = "this checks [$subject|a pointer], which comes from the other read",
	[NOTE_CHECK_OF_OTHER_OFFSET] = "this checks [$subject|a pointer], which has another offset",
	[NOTE_CHECK_OF_UNMOVED] = "this checks [$subject|the pointer], without the variable amount",
	[NOTE_CHECK_ALLOWS] = "this check allows up to $amount",
	[NOTE_CHECK_IS_SIGNED] = "this check is signed, so it lets negative numbers through",
	[NOTE_ADDED_HERE] = "the variable amount is added here",
	[NOTE_READ_AGAIN] = "it is read again here",
	[NOTE_VOIDS_PACKET] = "$subject voids every pointer into the packet",
	[NOTE_GIVEN_UP] = "$subject ends its validity here",
	[NOTE_OVERWRITTEN] = "this overwrites it",
	[NOTE_DYNPTR_OVERWRITTEN] = "this overwrites the dynptr",
	[NOTE_HANDED_OVER] = "$subject takes it over here",
	[NOTE_LOSES_TYPE] = "it stops being a pointer here",
	[NOTE_LEAKING_BRANCH] = "a path that does not release it branches off here",
	[NOTE_LEAKING_EXIT] = "it is still held here",
	[NOTE_RELEASES_OTHER] = "by here the variable holds another reference, which this releases",
	[NOTE_LOCK_TAKEN] = "the lock is taken here",
	[NOTE_SECTION_BEGINS] = "[the innermost of $depth sections|the section] begins here",
	[NOTE_SECTION_ENDS] = "the section ends here",
	[NOTE_USES_STACK] = "$subject uses $amount bytes",
	[NOTE_SET_UP] = "$subject sets it up",
	[NOTE_OFFSET_ADDED] = "the offset is added here",
	[NOTE_OWN_LINE] = "this runs before $subject, which is in a header",
	[NOTE_INLINED] = "[this is where $subject is inlined|the code of the header is inlined here]",
	[NOTE_NO_BOUND] = "the verifier takes no bound from a division or a remainder",
};
/* clang-format on */
