/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Examiners for an access that may fall outside a map's value, a stack frame or a ring buffer
 * reservation. They work out how much room the pointer has, and compare that with the path's checks
 * of the index or size.
 */
#include "base/text.h"
#include "insn/insn.h"
#include "verifier/inquiry.h"

enum { STACK_SIZE = 512, UNKNOWN_ROOM = INT32_MIN, HUGE = 1 << 29 };

/* The memory at an address. Distances are measured from the address's constant part. */
struct buffer {
	struct address address;
	int64_t position; /* the offset in what the verifier treats as one object */
	int64_t room; /* the bytes to that object's end, or UNKNOWN_ROOM */
	struct extent extent; /* the variable or member there; its start is 0 or less */
};

static struct extent local_extent(const struct inquiry *inquiry, const struct address *address)
{
	const struct value *frame = address->origin;
	const struct local *local = NULL;

	/* The frame may be a caller's, whose variables are known at its last step. */
	for (long step = inquiry->step; step >= (long)frame->step; step--) {
		if (flow_register(&inquiry->flow, step, BPF_REG_10) != frame)
			continue;
		local = listing_local_at(inquiry->listing, inquiry->flow.steps.items[step].insn,
					 address->offset);
		break;
	}
	return local ? (struct extent){ .name = local->name,
					local->offset,
					local->size,
					local->element_size }
		     : (struct extent){};
}

/*
 * Returns the object's size from the reason if it is there, and otherwise from the map or the
 * reservation.
 */
static int64_t object_size(const struct inquiry *inquiry, const struct value *origin,
			   const struct listed_symbol *map)
{
	int64_t size = map ? (int64_t)map->value_size : UNKNOWN_ROOM;

	if (text_equal(value_callee(&inquiry->flow, origin), "bpf_ringbuf_reserve")) {
		const struct value *asked = flow_register(&inquiry->flow, origin->step, BPF_REG_2);

		if (asked->kind == VALUE_CONSTANT)
			size = (uint32_t)asked->offset;
	}
	size = reason_number(inquiry, "mem_size=", reason_number(inquiry, "key_size=", size));
	return reason_number(inquiry, "value_size=", size);
}

static struct name written_argument(const struct inquiry *inquiry)
{
	struct graft_line line = listing_line(inquiry->listing, inquiry->finding->insn);

	return source_argument(&line, inquiry->callee, inquiry->reg);
}

static struct written_access written_element(const struct inquiry *inquiry)
{
	struct name argument = written_argument(inquiry);

	return *inquiry->callee ? source_pointee(argument.text) : written_access(inquiry);
}

static struct buffer buffer_at(struct inquiry *inquiry, const struct access *access,
			       uint64_t stride)
{
	struct buffer buffer = { .address = address_in(&inquiry->flow, access->pointer,
						       access->offset) };
	const struct value *origin = buffer.address.origin;
	const struct listed_symbol *map =
		value_symbol(&inquiry->flow, origin) ?: map_of_pointer(inquiry, origin);
	int64_t size = origin->kind == VALUE_FRAME ? 0 : object_size(inquiry, origin, map);

	buffer.position = buffer.address.offset + (map ? map->offset : 0);
	buffer.room = size == UNKNOWN_ROOM ? UNKNOWN_ROOM : size - buffer.position;
	if (origin->kind == VALUE_FRAME)
		buffer.extent = local_extent(inquiry, &buffer.address);
	else if (map)
		buffer.extent = listing_extent(
			inquiry->listing, map->value_type_id, buffer.position, stride,
			*inquiry->callee ? written_argument(inquiry).text
					 : written_access(inquiry).array.text);
	buffer.extent.start -= buffer.position;
	if (map && map->kind == SYMBOL_MAP)
		finding_set_name(inquiry->finding, "map", map->name);
	finding_set_name(inquiry->finding, "array", buffer.extent.name);
	return buffer;
}

/* The program's own variable may end before the verifier's object does. */
static int64_t declared_room(const struct buffer *buffer)
{
	return buffer->extent.name ? buffer->extent.start + buffer->extent.size : buffer->room;
}

/*
 * A number that has to stay within a limit, with the cause for each way of failing: it has no upper
 * bound, its bound is too loose, or it may be negative.
 */
struct demand {
	struct linear number;
	int64_t limit; /* the most that the verifier accepts, or UNKNOWN_ROOM */
	bool is_negative; /* the verifier says that the number may be negative */
	enum cause large, loose, negative;
};

/*
 * The program has a sufficient check, but the verifier did not apply it to this copy or read of the
 * number.
 */
static bool blame_lost_check(struct inquiry *inquiry, const struct value *core,
			     const struct condition *check)
{
	mark_check(inquiry, NOTE_CHECK_IS_HERE, check);
	if (value_origin(check->subject) == value_origin(core))
		return conclude(inquiry, CAUSE_CHECK_ON_COPY);
	mark_step(inquiry, NOTE_READ_AGAIN, value_origin(core)->step);
	return conclude(inquiry, CAUSE_CHECK_ON_OTHER_READ);
}

/*
 * Whether the value is a quotient or remainder without bounds. Recent kernels do bound some, and
 * then the log has a range.
 */
static bool is_division(const struct inquiry *inquiry, const struct value *value)
{
	int operation = BPF_OP(flow_insn(&inquiry->flow, value->step)->code);

	return value->kind == VALUE_COMPUTED && (operation == BPF_DIV || operation == BPF_MOD) &&
	       register_state_parse(value->first_state).most >= UINT32_MAX;
}

static bool weigh_bounds(struct inquiry *inquiry, const struct demand *demand)
{
	const struct linear *number = &demand->number;
	struct bounds bounds = bounds_of(&inquiry->flow, number->core);
	bool stays_positive = bounds.lower && bounds.least * number->scale + number->addend >= 0;

	if (bounds.upper && demand->limit != UNKNOWN_ROOM &&
	    bounds.most * number->scale + number->addend > demand->limit) {
		mark_check(inquiry, NOTE_CHECK_ALLOWS, bounds.upper)->amount = bounds.most;
		conclude(inquiry, demand->loose);
	} else if (stays_positive && (bounds.upper || demand->is_negative)) {
		return blame_lost_check(inquiry, number->core, bounds.upper ?: bounds.lower);
	} else if (bounds.upper) {
		if (!bounds.lower)
			mark_check(inquiry, NOTE_CHECK_IS_SIGNED, bounds.upper);
		conclude(inquiry, demand->negative);
	} else {
		if (is_division(inquiry, number->core))
			mark_step(inquiry, NOTE_NO_BOUND, number->core->step);
		conclude(inquiry, demand->is_negative ? demand->negative : demand->large);
	}
	mark_origin(inquiry, number->core);
	return true;
}

/*
 * Returns the distance between the values of an index. The compiler may have folded the shift that
 * scales it into a mask.
 */
static uint64_t stride_of(const struct inquiry *inquiry, const struct linear *index)
{
	const struct value *core = index->core;

	if (core->kind == VALUE_COMPUTED && core->with && core->with->kind == VALUE_CONSTANT &&
	    BPF_OP(flow_insn(&inquiry->flow, core->step)->code) == BPF_AND &&
	    (uint16_t)core->with->offset)
		return index->scale << __builtin_ctzll(core->with->offset);
	return index->scale;
}

/* Returns the largest value of the address's variable part, or -1 if that is unknown. */
static int64_t largest_offset(const struct inquiry *inquiry, const struct buffer *buffer)
{
	uint64_t most = register_state_parse(buffer->address.index->last_state).most;

	if (reason_has(inquiry, "max value is outside"))
		most = reason_number(inquiry, " off=", -1) - buffer->position;
	else if (most >= HUGE && reason_has(inquiry, "min value is outside"))
		most = reason_number(inquiry, " off=", -1) - buffer->position;
	return most < HUGE ? (int64_t)most : -1;
}

/*
 * Sets the facts about an index in the source's terms, where it counts from the array's start and
 * includes any constant.
 */
static void describe_index(struct inquiry *inquiry, const struct buffer *buffer,
			   const struct linear *index, int64_t size)
{
	struct written_access written = written_element(inquiry);
	struct finding *finding = inquiry->finding;
	int64_t element = buffer->extent.element_size, stride = (int64_t)stride_of(inquiry, index);
	int64_t unit = element ?: stride, most = largest_offset(inquiry, buffer);
	int64_t skipped = element ? -buffer->extent.start / element : 0,
		room = declared_room(buffer);

	if (*written.index.text && (element || (!buffer->address.offset && !index->addend)))
		finding_set_name(finding, "index", written.index.text);
	else if (!skipped && !index->addend && index->scale == unit)
		finding_set_name(finding, "index", name_of_value(inquiry, index->core).text);
	if (!buffer->extent.name || *written.array.text)
		finding_set_name(finding, "array", written.array.text);
	if (most >= 0)
		finding_set_number(finding, "most", most / unit + skipped);
	if (element && size && size <= element)
		finding_set_number(finding, "count", buffer->extent.size / element);
	if (room != UNKNOWN_ROOM && size && room >= size)
		finding_set_number(finding, "last", (room - size) / unit + skipped);
}

/*
 * Checking an index does nothing for a pointer that was already computed from it. Note that line,
 * so that the fix can say where the check belongs.
 */
static void find_sum(struct inquiry *inquiry, const struct value *pointer,
		     const struct value *index)
{
	struct graft_line use = listing_line(inquiry->listing, inquiry->finding->insn), line;
	uint32_t insn;

	while (pointer->kind == VALUE_COMPUTED && pointer->with != index)
		pointer = pointer->from;
	insn = inquiry->flow.steps.items[pointer->step].insn;
	line = listing_line(inquiry->listing, insn);
	if (pointer->kind == VALUE_COMPUTED && line.file == use.file && line.line < use.line &&
	    strpbrk(line.text, "+[") && !source_opens_loop(&line))
		inquiry->finding->sum_insn = insn;
}

static bool examine_index(struct inquiry *inquiry, const struct access *access, bool is_negative)
{
	struct address address = address_in(&inquiry->flow, access->pointer, 0);
	struct demand demand = { linear_of(&inquiry->flow, address.index),
				 UNKNOWN_ROOM,
				 is_negative,
				 CAUSE_INDEX_LARGE,
				 CAUSE_INDEX_LOOSE,
				 CAUSE_INDEX_NEGATIVE };
	struct buffer buffer = buffer_at(inquiry, access, stride_of(inquiry, &demand.number));

	/* address_in() stops at a huge constant, which is then the fault itself. */
	if (!buffer.address.index)
		return conclude(inquiry, CAUSE_POINTER_FAR);
	/*
	 * A kernel that asks for bounds on an offset into the context does allow a variable offset.
	 */
	if (address.origin->kind == VALUE_CONTEXT && !reason_has(inquiry, "unbounded memory") &&
	    !reason_has(inquiry, "min value is negative"))
		return conclude(inquiry, CAUSE_CONTEXT_MOVED);
	if (packet_role_of(inquiry, address.origin) != PACKET_NONE) {
		finding_set_name(inquiry->finding, "index",
				 name_of_value(inquiry, demand.number.core).text);
		demand.large = demand.loose = demand.negative = CAUSE_PACKET_OFFSET_NEGATIVE;
		return weigh_bounds(inquiry, &demand);
	}
	/* In a sum of several variables, no single check can be blamed. */
	if (address.index_count > 1) {
		finding_set_name(inquiry->finding, "array", buffer.extent.name);
		return conclude(inquiry, CAUSE_INDEX_SUM);
	}
	find_sum(inquiry, access->pointer, address.index);
	if (reason_has(inquiry, "unbounded min value"))
		finding_set(inquiry->finding, "missing", "bounds");
	describe_index(inquiry, &buffer, &demand.number, access->size);
	if (insn_is_call(inquiry->insn) && access->size > 1 &&
	    access->size == declared_room(&buffer)) {
		finding_set_number(inquiry->finding, "size", access->size);
		return conclude(inquiry, CAUSE_OFFSET_WITHOUT_ROOM);
	}
	if (buffer.room != UNKNOWN_ROOM)
		demand.limit = buffer.room - access->size;
	return weigh_bounds(inquiry, &demand);
}

static bool examine_length(struct inquiry *inquiry, const struct access *access, bool is_negative)
{
	struct graft_line line = listing_line(inquiry->listing, inquiry->finding->insn);
	struct buffer buffer = buffer_at(inquiry, access, 0);
	struct demand demand = { linear_of(&inquiry->flow, access->length),
				 buffer.room,
				 is_negative,
				 CAUSE_SIZE_LARGE,
				 CAUSE_SIZE_LOOSE,
				 CAUSE_SIZE_NEGATIVE };
	struct name name = source_argument(&line, inquiry->callee, inquiry->reg + 1);
	uint64_t most =
		(uint64_t)access->size ?: register_state_parse(access->length->last_state).most;
	bool is_fixed = !buffer.address.index;

	finding_set_name(inquiry->finding, "index",
			 *name.text ? name.text : name_of_value(inquiry, access->length).text);
	if (!is_fixed && access->size) {
		if (buffer.room != UNKNOWN_ROOM)
			finding_set_number(inquiry->finding, "room", declared_room(&buffer));
		return conclude(inquiry, CAUSE_SIZE_AND_OFFSET);
	}
	if (most < HUGE)
		finding_set_number(inquiry->finding, "most", (int64_t)most);
	if (is_fixed && declared_room(&buffer) > 0)
		finding_set_number(inquiry->finding, "last", declared_room(&buffer));
	return weigh_bounds(inquiry, &demand);
}

/* Whether the last store to the start of a buffer on the stack was that of a pointer. */
static bool holds_pointer(const struct inquiry *inquiry, const struct address *address)
{
	const struct flow *flow = &inquiry->flow;

	for (long step = (long)inquiry->step - 1; step >= 0; step--) {
		const struct bpf_insn *insn = flow_insn(flow, step);

		if (insn_is_store(insn) && insn->dst_reg == BPF_REG_10 &&
		    insn->off == address->offset &&
		    flow_register(flow, step, BPF_REG_10) == address->origin)
			return BPF_CLASS(insn->code) == BPF_STX && insn->src_reg < REGISTER_COUNT &&
			       flow_register(flow, step, insn->src_reg)->is_pointer;
	}
	return false;
}

static bool blame_small_buffer(struct inquiry *inquiry, const struct access *access,
			       const struct buffer *buffer)
{
	const struct listed_symbol *map = map_of_call(inquiry, inquiry->step);
	struct finding *finding = inquiry->finding;

	finding_set_number(finding, "size", access->size);
	if (declared_room(buffer) == sizeof(uint64_t) && *written_argument(inquiry).text == '&' &&
	    holds_pointer(inquiry, &buffer->address))
		return conclude(inquiry, CAUSE_ADDRESS_OF_POINTER);
	if (declared_room(buffer) > 0 &&
	    (buffer->extent.name || buffer->address.origin->kind != VALUE_FRAME))
		finding_set_number(finding, "room", declared_room(buffer));
	if (!text_starts_with(inquiry->callee, "bpf_map_"))
		return conclude(inquiry, CAUSE_BUFFER_SMALL);
	finding_set_name(finding, "map", map ? map->name : NULL);
	finding_set(finding, "part", "%s",
		    inquiry->reg == BPF_REG_2 && !glob_matches("bpf_map_p*_elem", inquiry->callee)
			    ? "key"
			    : "value");
	return conclude(inquiry, CAUSE_KEY_SMALL);
}

static long times_on_path(const struct inquiry *inquiry)
{
	long count = 0;

	vector_for_each(moment, &inquiry->flow.steps)
		count += moment->insn == inquiry->finding->insn;
	return count;
}

static void describe_object(struct inquiry *inquiry, const struct buffer *buffer, int64_t first,
			    int64_t size)
{
	const struct listed_symbol *map = map_of_pointer(inquiry, buffer->address.origin);
	const struct listed_symbol *data = value_symbol(&inquiry->flow, buffer->address.origin);
	struct finding *finding = inquiry->finding;

	finding_set_name(finding, "array", NULL);
	if (buffer->address.origin->kind == VALUE_FRAME) {
		finding_set(finding, "bytes", "at offset %lld from the top of the stack frame",
			    (long long)first);
		return;
	}
	set_bytes(inquiry, first, size);
	if (buffer->room != UNKNOWN_ROOM)
		finding_set_number(finding, "room", buffer->room + buffer->position);
	if (map)
		finding_set(finding, "array", "a value of '%s'", map->name);
	else if (data)
		finding_set(finding, "array", data->kind == SYMBOL_DATA ? "the section %s" : "'%s'",
			    data->name);
}

static bool examine_fixed(struct inquiry *inquiry, const struct access *access)
{
	struct buffer buffer = buffer_at(inquiry, access, 0);
	const struct value *origin = buffer.address.origin;
	const char *source = value_callee(&inquiry->flow, origin);
	/*
	 * The reason's offset differs from ours if the verifier has merged many passes of a loop
	 * into one.
	 */
	int64_t first = reason_number(inquiry, " off=", buffer.position);
	long pass = times_on_path(inquiry);

	if (origin->kind == VALUE_FRAME && buffer.position < -STACK_SIZE && pass == 1) {
		finding_set_number(inquiry->finding, "size", -buffer.position);
		return conclude(inquiry, CAUSE_STACK_FRAME);
	}
	if (insn_is_call(inquiry->insn) &&
	    (reason_has(inquiry, " stack ")
		     ? first < 0 && first + access->size > 0
		     : buffer.room > 0 && buffer.room < access->size && pass == 1))
		return blame_small_buffer(inquiry, access, &buffer);
	describe_object(inquiry, &buffer, first, access->size);
	mark_origin(inquiry, origin);
	if (pass > 1 && first == buffer.position)
		finding_set_number(inquiry->finding, "pass", pass);
	if (pass > 1)
		return conclude(inquiry, CAUSE_OUTSIDE_IN_LOOP);
	if (first >= 0 &&
	    (text_starts_with(source, "bpf_dynptr_") || text_starts_with(source, "bpf_ringbuf_")))
		return conclude(inquiry, CAUSE_OUTSIDE_RESERVATION);
	return conclude(inquiry, CAUSE_OUTSIDE_OBJECT);
}

bool examine_bounds(struct inquiry *inquiry)
{
	struct access access = failing_access(inquiry);
	bool is_negative = reason_has(inquiry, "min value is negative");
	struct address address;

	if (access.pointer->kind == VALUE_UNKNOWN)
		return false;
	/* A pointer that was cast from a number has no bytes that a callee may use. */
	if (*inquiry->callee && value_was(access.pointer, "*untrusted_mem")) {
		finding_set(inquiry->finding, "got", "rdonly_untrusted_mem");
		return conclude(inquiry, CAUSE_FOREIGN_MEMORY);
	}
	address = address_in(&inquiry->flow, access.pointer, 0);
	/*
	 * address_in() does not treat a subtracted number as an index, but the offset is not fixed
	 * either.
	 */
	if (!address.index && address.origin->kind == VALUE_COMPUTED && is_negative)
		return BPF_OP(flow_insn(&inquiry->flow, address.origin->step)->code) != BPF_SUB ||
		       conclude(inquiry, CAUSE_INDEX_SUBTRACTED);
	if (access.length && access.size)
		return examine_length(inquiry, &access, false);
	return address.index ? examine_index(inquiry, &access, is_negative)
			     : examine_fixed(inquiry, &access);
}

/* The reason is about a size argument. The pointer is the argument before it. */
bool examine_size(struct inquiry *inquiry)
{
	struct access access = { inquiry_register(inquiry, inquiry->reg - 1),
				 .length = inquiry->operand };

	if (access.pointer->kind == VALUE_UNKNOWN || access.length->kind == VALUE_UNKNOWN)
		return true;
	inquiry->reg--;
	if (access.length->kind == VALUE_CONSTANT)
		return conclude(inquiry, CAUSE_SIZE_ABSURD);
	/* For the packet, no bound on the size would help. */
	if (packet_role_of(inquiry, value_origin(access.pointer)) == PACKET_DATA)
		return conclude(inquiry, CAUSE_PACKET_LENGTH_VARIES);
	return examine_length(inquiry, &access, inquiry->finding->cause == CAUSE_SIZE_NEGATIVE);
}

/* Older kernels name the pointer's register, and report an access of size 0. */
bool examine_zero_size(struct inquiry *inquiry)
{
	const struct condition *test;
	struct bounds bounds;

	if (!*inquiry->callee)
		return false;
	if (reason_has(inquiry, " size=0"))
		inquiry_focus(inquiry, inquiry->reg + 1);
	finding_set(inquiry->finding, "index", "%s", finding_fact(inquiry->finding, "value"));
	if (inquiry->operand->kind == VALUE_UNKNOWN)
		return true;
	bounds = bounds_of(&inquiry->flow, value_unwrapped(&inquiry->flow, inquiry->operand));
	test = bounds.least > 0 ? bounds.lower
				: null_test_of(&inquiry->flow, inquiry->operand, BPF_JNE)
					  ?: null_test_of(&inquiry->flow,
							  value_unwrapped(&inquiry->flow, inquiry->operand), BPF_JNE);
	if (test)
		mark_check(inquiry, NOTE_CHECK_IS_HERE, test);
	return !test || conclude(inquiry, CAUSE_SIZE_ZERO_TESTED);
}

/*
 * Finds the access that an address is computed for, which the path has not reached. It usually
 * follows at once. It becomes the finding's instruction, since the addition may have the line of
 * whatever came before it.
 */
static struct access coming_access(struct inquiry *inquiry, const struct value *sum)
{
	enum { LOOKAHEAD = 6 };
	struct access access = { .pointer = sum, .size = 1 };
	int reg = inquiry->insn->dst_reg;

	for (uint32_t i = 1; i <= LOOKAHEAD; i++) {
		const struct bpf_insn *insn =
			listing_insn(inquiry->listing, inquiry->finding->insn + i);
		bool is_load = BPF_CLASS(insn->code) == BPF_LDX;

		if ((is_load && insn->src_reg == reg) ||
		    (insn_is_store(insn) && insn->dst_reg == reg)) {
			inquiry->finding->insn += i;
			return (struct access){ .pointer = sum,
						access.offset + insn->off,
						insn_access_size(insn) };
		}
		if (insn_adds_constant(insn) && insn->dst_reg == reg)
			access.offset += insn->imm;
		else if (insn->dst_reg == reg ||
			 !(is_load || insn_is_store(insn) || insn_is_arithmetic(insn)))
			break;
	}
	access.size = 0;
	return access;
}

/*
 * The verifier has refused the addition itself, so the flow has no value for the sum. One is built
 * here.
 */
bool examine_sum(struct inquiry *inquiry)
{
	const struct value *left = inquiry_register(inquiry, inquiry->insn->dst_reg);
	const struct value *right = inquiry_register(inquiry, inquiry->insn->src_reg);
	bool is_swapped = right->is_pointer && !left->is_pointer;
	struct value sum = { .kind = VALUE_COMPUTED,
			     inquiry->step,
			     true,
			     (struct value *)(is_swapped ? right : left),
			     (struct value *)(is_swapped ? left : right),
			     &sum };
	struct graft_line line;
	struct access access;

	if (!has_path(inquiry) || inquiry->insn->code != (BPF_ALU64 | BPF_ADD | BPF_X))
		return conclude(inquiry, CAUSE_POINTER_FAR);
	access = coming_access(inquiry, &sum);
	line = listing_line(inquiry->listing, inquiry->finding->insn);
	/*
	 * The compiler computes an address at the head of a loop if it is invariant, or changes in
	 * step with the loop.
	 */
	inquiry->finding->is_moved =
		source_opens_loop(&line) && !strchr(line.text, '[') && !strstr(line.text, "+=");
	return examine_index(inquiry, &access, reason_number(inquiry, "value ", 0) < 0);
}

/*
 * Returns the call that turned these bytes of the stack into a dynptr, an iterator or the like, or
 * -1.
 */
static long opaque_maker(const struct inquiry *inquiry, const struct address *address, int64_t byte)
{
	const struct flow *flow = &inquiry->flow;

	for (long step = (long)inquiry->step - 1; step >= 0; step--) {
		const char *callee = flow_callee(flow, step);

		if (!strstr(callee, "dynptr") && !glob_matches("bpf_iter_*_new", callee) &&
		    !text_ends_with(callee, "_irq_save"))
			continue;
		for (int i = BPF_REG_1; i <= BPF_REG_4; i++) {
			const struct value *place = flow_register(flow, step, i);

			/* Which variable a callback's argument points to is not known. */
			if (address->origin->kind == VALUE_ARGUMENT
				    ? place->base->kind == VALUE_FRAME
				    : place->base == address->origin && place->offset <= byte &&
					      place->offset > byte - DYNPTR_SIZE)
				return step;
		}
	}
	return -1;
}

bool examine_unset_stack(struct inquiry *inquiry)
{
	struct access access = failing_access(inquiry);
	int64_t missing = reason_number(inquiry, "+", 0);
	struct buffer buffer;
	long maker;

	if (access.pointer->kind == VALUE_UNKNOWN)
		return false;
	buffer = buffer_at(inquiry, &access, 0);
	maker = opaque_maker(inquiry, &buffer.address, buffer.position + missing);
	access.size = reason_number(inquiry, " size ", 0);
	if (*inquiry->callee && !access.length && buffer.extent.name &&
	    declared_room(&buffer) < access.size)
		return blame_small_buffer(inquiry, &access, &buffer);
	if (maker >= 0) {
		mark_call(inquiry, NOTE_SET_UP, maker, "source");
		return conclude(inquiry, CAUSE_OPAQUE_READ);
	}
	if (!buffer.extent.name && *inquiry->callee)
		finding_set(inquiry->finding, "array", "%s",
			    finding_fact(inquiry->finding, "value"));
	finding_set_number(inquiry->finding, "byte",
			   missing - (buffer.extent.name ? buffer.extent.start : 0));
	return true;
}
