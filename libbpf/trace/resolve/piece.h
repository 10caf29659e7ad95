/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Works out where an inlined copy or a line is entered, from the paths through the code.
 *
 * DWARF records which instructions come from it, but clang and rustc never record where it is
 * entered, and GCC not always. We call those instructions the piece, and the rest of the function
 * its host. Their order says little, as the two get mixed. But a loop that the host closes around a
 * part of the piece must enter it again each time, and a variable of the host does not count on
 * while one pass through the piece lasts.
 */
#pragma once

#include "trace/resolve/draft.h"

/* A piece with more entries than this is refused. Each costs a few walks of the function. */
enum { ENTRY_LIMIT = 64 };

/* The marks of the graph's nodes. */
enum {
	IN_RANGE = 1 << 0, /* DWARF counts it as the piece's, which it also does for glue */
	IN_PIECE = 1 << 1, /* and the line table confirms that */
	OF_HOST = 1 << 2, /* it is not in range */
	HOST_JUMP = 1 << 3, /* a jump or call of the host, which no pass through the piece spans */
	START = 1 << 4, /* where a walk is to start */
	FIRST = 1 << 5, /* a path from the function's entry meets the piece here first */
	LATER = 1 << 6, /* it can follow another such instruction */
	RESUMES = 1 << 7, /* a path from a jump of the host meets the piece here first */
	ENTRY = 1 << 8, /* it is to be probed */
	STAND_IN = 1 << 9, /* so is this, in place of an entry; the values are unknown there */
	SIBLING = 1 << 10, /* it belongs to another copy of the same function */
	BESIDE = 1 << 11, /* it is of another line in the same copy of the function */
	FENCE = 1 << 12, /* the loop that is sought does not pass it */
	LOOP_TEST = 1 << 13, /* it decides whether a line's loop has another round */
	MAY_END = 1 << 14, /* a call that may never return, as a jump leads behind it too */
};

struct code_piece {
	struct flow_graph *graph;
	const struct draft *draft;
	const draft_list *neighbours; /* all drafts in the same host */
	struct flow_node *nodes;
	const struct instruction *code;
	uint32_t count;
	uint32_t guess; /* the draft's instruction */
	bool is_only_glue; /* it has nothing but jumps within the function */
	bool hangs_on_unknown_path; /* which could show other entries */
};

#define for_each_marked(node, piece, mark)                                                         \
	for (uint32_t node = 0; (node) < (piece)->count; (node)++)                                 \
		if ((piece)->nodes[node].marks & (mark))

/* piece.c: marks each instruction IN_RANGE or OF_HOST. Returns false if the draft is at none. */
bool piece_start(struct code_piece *piece, struct flow_graph *graph, const struct draft *draft,
		 const draft_list *neighbours);

/* Marks IN_PIECE, HOST_JUMP and MAY_END, which the other files' functions need. */
void piece_confirm(struct code_piece *piece);

/* Whether a neighbour is another copy of the same function. */
bool piece_is_sibling(const struct code_piece *piece, const struct draft *other);

/* The instruction of such a copy's draft, or NO_NODE if the neighbour is none. */
uint32_t piece_sibling_entry(const struct code_piece *piece, const struct draft *other);

/* Gives the mark to the instructions of a draft's copy, in place of the host's marks. */
void piece_mark_copy(struct code_piece *piece, const struct draft *draft, uint16_t mark);

/* Gives the mark to the instructions of the piece that the latest walk has reached. */
void piece_mark_reached(struct code_piece *piece, uint16_t mark);

uint32_t piece_count(const struct code_piece *piece, uint16_t mark);

/* Walks from each instruction that has START, up to those with one of `stops`. Clears START. */
void piece_walk_from_starts(struct code_piece *piece, uint16_t stops);

/* A run goes on to the next branch or call, which ends it. */
uint32_t piece_end_of_run(const struct code_piece *piece, uint32_t node);

/* Whether a later instruction of the same run has the mark. */
bool piece_runs_into(const struct code_piece *piece, uint32_t start, uint16_t mark);

struct source_position piece_position(const struct code_piece *piece, uint32_t node);

/* Whether two instructions look like duplicates of one. */
bool piece_are_alike(const struct code_piece *piece, uint32_t one, uint32_t other);

/*
 * piece_entries.c: marks where the piece is first met, as it has one entry on each side of a branch
 * that the compiler has moved it into. Returns false if the paths are not known well enough.
 */
bool piece_find_entries(struct code_piece *piece);

/* Whether a path gets to one of the piece's calls or branches without passing an entry. */
bool piece_has_side_door(struct code_piece *piece);

/*
 * piece_duplicates.c: adds the entries of the duplicates that come behind a jump of the host.
 * Compilers make those when they move a loop's test to its end, peel off a round, or unroll it.
 * Returns false if one is not like the original.
 */
bool piece_find_duplicates(struct code_piece *piece);

/* Whether the host has counted on between the guess's first step and a duplicate of that. */
bool piece_is_unrolled(const struct code_piece *piece);

/*
 * piece_shared.c: for a piece that may be a part of other copies, drops the entries that start no
 * call of their own. Returns false if one does so on only some paths.
 */
bool piece_drop_shared_parts(struct code_piece *piece);

/*
 * piece_stand_ins.c: replaces each entry that lies in a loop of the piece itself by the ways into
 * that loop. Returns false if one of those also leads elsewhere.
 */
bool piece_leave_own_loops(struct code_piece *piece);

/* Whether an entry is the start of a loop that only the piece closes. */
bool piece_starts_own_loop(const struct code_piece *piece, uint32_t entry);

/* Replaces each entry that a uprobe cannot step over by a neighbour, if one will do. */
void piece_avoid_obstacles(struct code_piece *piece);

/* piece_loops.c: marks the tests of the loop that a line controls. Returns false if it has none. */
bool piece_find_loop_tests(struct code_piece *piece);

/* Whether an entry runs in the rounds of that loop, and not once each time that it starts. */
bool piece_has_entry_in_loop(struct code_piece *piece);

/*
 * Whether the piece has a loop that passes no entry of its function. That shows that the source has
 * one. It needs only piece_start().
 */
bool piece_has_inner_loop(struct code_piece *piece);

/* The jump from the piece back to its recorded entry, or NO_NODE unless that is the only way. */
uint32_t piece_sole_jump_back(struct code_piece *piece);
